package dev.quayhand.autoscaler.policy;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The target's pods, leaving out those that are terminating.
 *
 * @param replicas the count that the Deployment asks for
 * @param ready how many pods are ready
 * @param startingAges the age of each pod that is not ready yet
 * @param startup how long recent pods took from creation to readiness, if any show it
 */
public record Pods(
        int replicas,
        int ready,
        List<Duration> startingAges,
        @Nullable Duration startup) {}
