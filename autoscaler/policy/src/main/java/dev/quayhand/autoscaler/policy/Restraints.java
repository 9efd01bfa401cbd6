package dev.quayhand.autoscaler.policy;

/** The cases in which the workers show that more pods would not help, or that fewer would be a guess. */
final class Restraints {
    /** A session's slot stands empty for a moment between sessions, so a full fleet does not look quite full. */
    private static final double BUSY_SHARE = 0.75;

    private Restraints() {}

    static Demand apply(Demand demand, Moment moment, Workers workers, QueueDepth depth, long waiting) {
        Workers.Capacity capacity = workers.capacity();
        int current = moment.current();
        if (capacity.pods() == 0) {
            return demand;
        }
        if (2 * capacity.openBreakers() > capacity.pods()) {
            return new Demand(1, Reason.BREAKER_OPEN);
        }
        if (capacity.paused() == capacity.pods()) {
            return new Demand(1, Reason.HANDLER_PAUSED);
        }
        Demand result = demand;
        Workers.Progress progress = workers.progress();
        if (progress.failed() >= 5 && progress.failed() > 4 * progress.completed()) {
            result = result.atMost(current, Reason.FAILING);
        }
        if (progress.snoozed() > progress.completed()) {
            result = result.atMost(current, Reason.SNOOZING);
        }
        if (waiting == 0) {
            result = result.atMost(current, Reason.NOTHING_READY);
        }
        boolean mayBeOutOfReach = capacity.sessions() || (depth.includesDelayed() && depth.readyAtLeast() == 0);
        if (waiting > 0 && mayBeOutOfReach) {
            result = withinReach(result, capacity);
        }
        // A silent pod may be as busy as any.
        long withSilent = Math.min(current, (long) result.replicas() + capacity.silent());
        return result.atLeast(withSilent, Reason.IN_FLIGHT);
    }

    /**
     * The backlog may all be one session's, or be delayed. Only a free slot can tell: if it stays free, the pods in use
     * and that slot are enough; if none is free, the fleet at most doubles before it looks again.
     */
    private static Demand withinReach(Demand demand, Workers.Capacity capacity) {
        double podsInUse = (double) capacity.running() / capacity.slotsPerPod();
        return podsInUse >= BUSY_SHARE * capacity.pods()
                ? demand.atMost(2L * capacity.pods(), demand.reason())
                : demand.atMost((long) (podsInUse / BUSY_SHARE) + 1, Reason.WORKERS_NOT_BUSY)
                        .atMost(capacity.pods(), Reason.WORKERS_NOT_BUSY);
    }
}
