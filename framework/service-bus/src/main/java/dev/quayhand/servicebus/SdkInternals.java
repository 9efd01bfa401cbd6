package dev.quayhand.servicebus;

import com.azure.core.amqp.implementation.MessageSerializer;
import com.azure.messaging.servicebus.ServiceBusClientBuilder;
import com.azure.messaging.servicebus.ServiceBusReceivedMessage;
import com.azure.messaging.servicebus.ServiceBusReceiverAsyncClient;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.Mono;

/**
 * The two places where Quayhand reaches past the SDK's public API. If another version of the SDK or the module system
 * bars the way, a warning says what is lost and the public behaviour applies.
 */
final class SdkInternals {
    private static final Logger LOG = LoggerFactory.getLogger(SdkInternals.class);

    private static final @Nullable Method RELEASE = find(
            () -> ServiceBusReceiverAsyncClient.class.getDeclaredMethod("release", ServiceBusReceivedMessage.class),
            "Messages that are handed back will count against MaxDeliveryCount");
    private static final @Nullable Field SERIALIZER = find(
            () -> ServiceBusClientBuilder.class.getDeclaredField("messageSerializer"),
            "Messages with a null body cannot be received");

    private SdkInternals() {}

    /** Unlocks a message without counting a delivery, as the SDK itself does with messages that nobody asked for. */
    static Mono<Void> release(ServiceBusReceiverAsyncClient receiver, ServiceBusReceivedMessage message) {
        Method release = RELEASE;
        if (release == null) {
            return receiver.abandon(message);
        }
        return Mono.fromCallable(() -> (Mono<?>) release.invoke(receiver, message))
                .flatMap(Mono::then);
    }

    /** Makes the builder's clients use a {@link MendedSerializer}. */
    static void mendSerializer(ServiceBusClientBuilder builder) {
        try {
            if (SERIALIZER != null && SERIALIZER.get(builder) instanceof MessageSerializer original) {
                SERIALIZER.set(builder, new MendedSerializer(original));
            }
        } catch (IllegalAccessException e) {
            LOG.warn("Messages with a null body cannot be received: this JVM does not let a final field change", e);
        }
    }

    private static <T extends AccessibleObject> @Nullable T find(Callable<T> lookUp, String consequence) {
        try {
            T member = lookUp.call();
            member.setAccessible(true);
            return member;
        } catch (Exception e) {
            LOG.warn("{}. Use the SDK version that Quayhand names, and open its package to Quayhand.", consequence, e);
            return null;
        }
    }
}
