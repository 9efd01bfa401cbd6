package dev.quayhand.autoscaler.policy;

import java.time.Instant;
import java.util.Map;

/**
 * What was seen at one moment. Both maps are keyed by {@link Policy.Queue#name}; what is unknown is left out, and is
 * never taken for zero.
 *
 * @param depths each queue's depth, shards included
 * @param workers what the handler of each queue reports, from a {@link WorkerTally}
 */
public record Observation(Instant time, Pods pods, Map<String, QueueDepth> depths, Map<String, Workers> workers) {}
