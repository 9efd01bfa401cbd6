package dev.quayhand.servicebus;

import com.azure.messaging.servicebus.ServiceBusReceiverAsyncClient;
import java.util.concurrent.CompletableFuture;

/** One connection of a source. Every method runs on the source's {@link Serial}. */
interface Channel {
    /** Starts connecting. */
    void open();

    /** Fails if the entity, the rights or the use of sessions are wrong. It disturbs no message. */
    CompletableFuture<?> verify();

    /** A client on this connection, for peeking. */
    ServiceBusReceiverAsyncClient reader();

    /** Fetches what the source's demand calls for. */
    void pull();

    /** Whether a ready message should have come here by now; it is one that the watchdog found by peeking. */
    boolean isMissing(long sequenceNumber);

    void tick(long nowNanos);

    /** Fetches no more. What was delivered can still be renewed and settled, since locks belong to the connection. */
    void retire();

    /** Whether no message is on its way here, as far as can be told. */
    boolean isQuiet(long nowNanos);

    boolean holdsDeliveries();

    void close();
}
