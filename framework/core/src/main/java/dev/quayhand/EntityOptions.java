package dev.quayhand;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How to create a Service Bus entity. What is unset takes the service's default. Storage Queues have no options.
 *
 * @param timeToLive the default and longest life of a message
 * @param maxSizeMegabytes the size of the queue or topic
 * @param duplicateDetection how long the queue or topic remembers message ids
 * @param partitioned whether the queue or topic is partitioned
 * @param sessions whether the queue or subscription requires sessions
 */
public record EntityOptions(
        @Nullable Duration timeToLive,
        @Nullable Integer maxSizeMegabytes,
        @Nullable Duration duplicateDetection,
        boolean partitioned,
        boolean sessions) {
    public static final EntityOptions DEFAULTS = new EntityOptions(null, null, null, false, false);

    public EntityOptions withTimeToLive(Duration value) {
        return new EntityOptions(value, maxSizeMegabytes, duplicateDetection, partitioned, sessions);
    }

    public EntityOptions withMaxSizeMegabytes(int value) {
        return new EntityOptions(timeToLive, value, duplicateDetection, partitioned, sessions);
    }

    public EntityOptions withDuplicateDetection(Duration window) {
        return new EntityOptions(timeToLive, maxSizeMegabytes, window, partitioned, sessions);
    }

    public EntityOptions withPartitions() {
        return new EntityOptions(timeToLive, maxSizeMegabytes, duplicateDetection, true, sessions);
    }

    public EntityOptions withSessions() {
        return new EntityOptions(timeToLive, maxSizeMegabytes, duplicateDetection, partitioned, true);
    }
}
