package dev.quayhand.servicebus;

import com.azure.messaging.servicebus.ServiceBusMessage;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;

/**
 * The entity that deliveries come from.
 *
 * @param sender sends a copy to the named queue or topic
 */
record Origin(
        EntityPath path,
        boolean sessions,
        LockClock clock,
        BiFunction<String, ServiceBusMessage, CompletableFuture<Void>> sender) {
    /** A copy would reach every subscription of a topic, and be overtaken in a session. */
    boolean canRequeue() {
        return path.isQueueOrTopic() && !sessions;
    }
}
