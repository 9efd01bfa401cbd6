package dev.quayhand.testing;

import dev.quayhand.engine.Timers;
import dev.quayhand.spi.Cause;
import dev.quayhand.testing.BusEntity.Row;
import java.util.ArrayList;
import java.util.List;

/** The lock on one in-memory message, or on a session and the messages delivered from it. */
final class BusLock {
    private static final int MOST_OF_A_SESSION = 3;

    final BusReceiver receiver;

    private final BusEntity entity;
    private final VirtualTime time;
    private final List<Row> rows = new ArrayList<>();
    private Timers.Timer expiry;

    BusLock(BusEntity entity, BusReceiver receiver, VirtualTime time) {
        this.entity = entity;
        this.receiver = receiver;
        this.time = time;
        this.expiry = time.after(receiver.lockDuration.toNanos(), this::expire);
    }

    boolean hasRoom() {
        return rows.size() < MOST_OF_A_SESSION;
    }

    void add(Row row) {
        row.lock = this;
        rows.add(row);
        renew();
    }

    void renew() {
        expiry.cancel();
        expiry = time.after(receiver.lockDuration.toNanos(), this::expire);
    }

    /** Takes a settled message out. */
    void remove(Row row) {
        row.lock = null;
        rows.remove(row);
        if (rows.isEmpty()) {
            release();
        }
        entity.onChange();
    }

    /** Lets every message go, without counting a delivery. */
    void release() {
        expiry.cancel();
        rows.forEach(row -> row.lock = null);
        rows.clear();
        entity.onLockEnded(this);
    }

    private void expire() {
        for (Row row : rows) {
            if (++row.failedDeliveries >= BusEntity.MAX_DELIVERY_COUNT) {
                entity.deadLetter(
                        row,
                        new Cause(
                                Cause.Reason.CRASHED,
                                null,
                                "MaxDeliveryCountExceeded",
                                "",
                                row.failedDeliveries,
                                "",
                                row.id,
                                row.enqueuedAt,
                                time.instant(),
                                "",
                                ""));
            }
        }
        release();
    }
}
