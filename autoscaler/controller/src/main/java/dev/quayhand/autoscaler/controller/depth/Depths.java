package dev.quayhand.autoscaler.controller.depth;

import dev.quayhand.autoscaler.policy.QueueDepth;
import java.util.List;
import java.util.Map;

/**
 * The depths of one policy's queues.
 *
 * @param known by queue; one with an unreadable shard is left out, since part of a depth would pass for a small one
 * @param affinity equal for policies whose first queue is the same entity, so that they can read at the same moment
 */
public record Depths(Map<String, QueueDepth> known, List<Failure> failures, int affinity) {
    /** Why one entity of a queue is unreadable, in words that are safe to show. */
    public record Failure(String queue, String reason, String message) {}

    public long total() {
        return known.values().stream().mapToLong(QueueDepth::messages).sum();
    }
}
