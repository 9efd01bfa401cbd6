package dev.quayhand.servicebus;

import com.azure.messaging.servicebus.ServiceBusClientBuilder;
import com.azure.messaging.servicebus.ServiceBusReceiverAsyncClient;
import com.azure.messaging.servicebus.ServiceBusSessionReceiverAsyncClient;
import com.azure.messaging.servicebus.models.ServiceBusReceiveMode;
import com.azure.messaging.servicebus.models.SubQueue;
import java.time.Duration;

/** The SDK's receivers with their automation off, so that a request for n messages is exactly n of link credit. */
final class Receivers {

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
}
