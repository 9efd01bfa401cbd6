package dev.quayhand.samples.ledger;

import dev.quayhand.QueueHandler;
import dev.quayhand.Sender;
import dev.quayhand.spring.SendsTo;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import org.springframework.transaction.annotation.Transactional;

/** A message can come twice, so the payment's own id is the key, and whoever reads receipts must tolerate a repeat. */
@Component
class Ledger {
    record Payment(String id, String account, long cents) {}

    record Receipt(String paymentId, long balance) {}

    private final JdbcClient database;
    private final Sender<Receipt> receipts;

    Ledger(JdbcClient database, @SendsTo("receipts") Sender<Receipt> receipts) {
        this.database = database;
        this.receipts = receipts;
    }

    @Transactional
    @QueueHandler(queue = "payments")
    public void book(Payment payment) {
        database.sql("merge into payments key (id) values (:id, :account, :cents)")
                .paramSource(payment)
                .update();
        receipts.send(new Receipt(payment.id(), balance(payment.account())));
    }

    private long balance(String account) {
        return database.sql("select sum(cents) from payments where account = ?")
                .param(account)
                .query(Long.class)
                .single();
    }
}
