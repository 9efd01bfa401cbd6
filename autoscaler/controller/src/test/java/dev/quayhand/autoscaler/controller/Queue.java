package dev.quayhand.autoscaler.controller;

import com.azure.storage.queue.QueueClient;
import com.azure.storage.queue.QueueClientBuilder;
import dev.quayhand.fixtures.storage.Azurite;
import java.time.Duration;

/** A queue in Azurite, filled by Microsoft's SDK. */
public record Queue(QueueClient client) {
    public static String connection() {
        return Azurite.shared().connectionString();
    }

    public static Queue create(String name) {
        QueueClient client = new QueueClientBuilder()
                .connectionString(connection())
                .queueName(name)
                .buildClient();
        client.create();
        return new Queue(client);
    }

    public Queue send(int messages) {
        return send(messages, Duration.ZERO);
    }

    public Queue send(int messages, Duration delay) {
        for (int i = 0; i < messages; i++) {
            client.sendMessageWithResponse("job", delay, null, null, null);
        }
        return this;
    }
}
