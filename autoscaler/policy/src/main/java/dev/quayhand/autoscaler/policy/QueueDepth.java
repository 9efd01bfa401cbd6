package dev.quayhand.autoscaler.policy;

/**
 * What a service says about a queue.
 *
 * @param messages waiting and running messages
 * @param readyAtLeast how many a worker could certainly take now
 * @param readyAtMost how many a worker could possibly take now
 * @param includesDelayed whether {@code messages} also counts those that wait out a delay
 */
public record QueueDepth(long messages, long readyAtLeast, long readyAtMost, boolean includesDelayed) {
    /** The most messages that one peek at a Storage Queue returns. */
    public static final int PEEK_LIMIT = 32;

    /** A Storage Queue's approximate count, and how many messages a peek for {@link #PEEK_LIMIT} found. */
    public static QueueDepth storage(long count, int peeked) {
        long messages = Math.max(count, peeked);
        return new QueueDepth(messages, peeked, peeked < PEEK_LIMIT ? peeked : messages, true);
    }

    /** A Storage Queue that could not be peeked at. */
    public static QueueDepth storage(long count) {
        return new QueueDepth(count, 0, count, true);
    }

    /** The active count of a Service Bus queue or subscription. */
    public static QueueDepth serviceBus(long active) {
        return new QueueDepth(active, 0, active, false);
    }

    /** The depth of two shards together. */
    public QueueDepth plus(QueueDepth other) {
        return new QueueDepth(
                messages + other.messages,
                readyAtLeast + other.readyAtLeast,
                readyAtMost + other.readyAtMost,
                includesDelayed || other.includesDelayed);
    }
}
