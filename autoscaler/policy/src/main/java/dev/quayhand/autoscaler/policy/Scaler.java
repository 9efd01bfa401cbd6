package dev.quayhand.autoscaler.policy;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The scaling decision. It reads no clock and changes nothing, so the controller and the simulator run the same code. */
public final class Scaler {
    /** How often to decide. */
    public static final Duration INTERVAL = Duration.ofSeconds(5);

    /** Assumed until a pod has been seen to start. */
    private static final double TYPICAL_STARTUP_SECONDS = 30;

    private Scaler() {}

    /** How many pods to run now. For an observe-only policy, how many it would run. */
    public static Decision decide(Policy policy, Observation observation, Memory memory) {
        Pods pods = observation.pods();
        Double startup = pods.startup() == null ? memory.startupSeconds : (Double) Durations.seconds(pods.startup());
        Moment moment = new Moment(
                observation.time().toEpochMilli() / 1000.0, pods, requireNonNullElse(startup, TYPICAL_STARTUP_SECONDS));

        Map<String, Lane> lanes = new HashMap<>();
        Demand wanted = new Demand(-1, Reason.IDLE);
        Decision.Evidence evidence = null;
        for (Policy.Queue queue : policy.queues()) {
            Lane.Step step = memory.lanes
                    .getOrDefault(queue.name(), Lane.NEW)
                    .advance(
                            policy,
                            queue,
                            moment,
                            depthOfHandler(queue, policy, observation, memory),
                            observation.workers().get(queue.name()));
            lanes.put(queue.name(), step.lane());
            if (step.demand().replicas() > wanted.replicas()) {
                wanted = step.demand();
                evidence = step.evidence();
            }
        }

        Pacer pacer = memory.pacer.observe(policy, moment.now(), pods.replicas(), wanted.replicas());
        Demand result = policy.paused()
                ? new Demand(requireNonNullElse(policy.pausedReplicas(), pods.replicas()), Reason.PAUSED)
                : bounded(policy, observation, pacer.limit(policy, pods.replicas(), wanted));
        return new Decision(result.replicas(), result.reason(), evidence, new Memory(startup, lanes, pacer));
    }

    private static Demand bounded(Policy policy, Observation observation, Demand demand) {
        Demand result = demand.atLeast(policy.minReplicas(), Reason.MIN_REPLICAS);
        for (Schedule schedule : policy.schedules()) {
            result = result.atLeast(schedule.floorAt(observation.time()), Reason.SCHEDULE);
        }
        for (Workers workers : observation.workers().values()) {
            if (workers.inFlight() + workers.held() > 0) {
                result = result.atLeast(Math.min(1, observation.pods().replicas()), Reason.IN_FLIGHT);
            }
        }
        return result.atMost(policy.maxReplicas(), Reason.MAX_REPLICAS);
    }

    /** Queues of one handler compete for its slots, so under a wait target each is judged by the depth of them all. */
    private static @Nullable QueueDepth depthOfHandler(
            Policy.Queue queue, Policy policy, Observation observation, Memory memory) {
        QueueDepth total = observation.depths().get(queue.name());
        String handler = handlerOf(queue, observation, memory);
        if (handler == null || !(queue.goal() instanceof Policy.MaxWait)) {
            return total;
        }
        for (Policy.Queue other : policy.queues()) {
            if (!other.name().equals(queue.name()) && handler.equals(handlerOf(other, observation, memory))) {
                QueueDepth depth = observation.depths().get(other.name());
                total = total == null || depth == null ? total : total.plus(depth);
            }
        }
        return total;
    }

    private static @Nullable String handlerOf(Policy.Queue queue, Observation observation, Memory memory) {
        Workers workers = observation.workers().get(queue.name());
        if (workers != null) {
            return workers.handler();
        }
        JobModel job = memory.lanes.getOrDefault(queue.name(), Lane.NEW).job();
        return job == null ? null : job.handler();
    }
}
