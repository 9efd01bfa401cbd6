package dev.quayhand.servicebus;

import com.azure.messaging.servicebus.ServiceBusClientBuilder;
import com.azure.messaging.servicebus.ServiceBusReceivedMessage;
import com.azure.messaging.servicebus.ServiceBusReceiverAsyncClient;
import com.azure.messaging.servicebus.ServiceBusSessionReceiverAsyncClient;
import com.azure.messaging.servicebus.models.ServiceBusReceiveMode;
import com.azure.messaging.servicebus.models.SubQueue;
import java.lang.reflect.Method;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.Mono;

/** The SDK's receivers with their automation off, so that a request for n messages is exactly n of link credit. */
final class Receivers {
    private static final Logger LOG = LoggerFactory.getLogger(Receivers.class);
    private static final @Nullable Method RELEASE = findRelease();

    private Receivers() {}

    static ServiceBusReceiverAsyncClient plain(
            ServiceBusClientBuilder connection, EntityPath path, ServiceBusReceiveMode mode) {
        var builder = connection
                .receiver()
                .receiveMode(mode)
                .prefetchCount(0)
                .disableAutoComplete()
                .maxAutoLockRenewDuration(Duration.ZERO)
                .subQueue(path.deadLetters() ? SubQueue.DEAD_LETTER_QUEUE : SubQueue.NONE);
        return (path.subscription() == null
                        ? builder.queueName(path.parent())
                        : builder.topicName(path.parent()).subscriptionName(path.subscription()))
                .buildAsyncClient();
    }

    static ServiceBusSessionReceiverAsyncClient sessions(ServiceBusClientBuilder connection, EntityPath path) {
        var builder = connection
                .sessionReceiver()
                .prefetchCount(0)
                .disableAutoComplete()
                .maxAutoLockRenewDuration(Duration.ZERO);
        return (path.subscription() == null
                        ? builder.queueName(path.parent())
                        : builder.topicName(path.parent()).subscriptionName(path.subscription()))
                .buildAsyncClient();
    }

    /**
     * Unlocks a message without counting a delivery. The SDK does this itself for messages that nobody asked for, but
     * keeps the method to its package.
     */
    static Mono<Void> release(ServiceBusReceiverAsyncClient receiver, ServiceBusReceivedMessage message) {
        if (RELEASE == null) {
            return receiver.abandon(message);
        }
        return Mono.fromCallable(() -> (Mono<?>) RELEASE.invoke(receiver, message))
                .flatMap(Mono::then);
    }

    private static @Nullable Method findRelease() {
        try {
            Method release =
                    ServiceBusReceiverAsyncClient.class.getDeclaredMethod("release", ServiceBusReceivedMessage.class);
            release.setAccessible(true);
            return release;
        } catch (NoSuchMethodException | RuntimeException e) {
            LOG.warn(
                    "Messages that are handed back will count against MaxDeliveryCount, because the SDK's release is "
                            + "out of reach. On the module path, open com.azure.messaging.servicebus to Quayhand.",
                    e);
            return null;
        }
    }
}
