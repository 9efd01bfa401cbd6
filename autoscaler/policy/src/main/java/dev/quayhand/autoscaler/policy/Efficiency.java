package dev.quayhand.autoscaler.policy;

import org.jspecify.annotations.Nullable;

/**
 * The share of its slots that a pod keeps busy when it has all the work it wants. It is below one when receiving, the
 * CPU or a rate limit holds the pod back, and job time alone would then overstate what a pod gets through.
 *
 * @param backloggedSeconds how long the current measurement has run
 * @param best the highest share seen during it; the highest, because a stale depth makes a drained fleet look slack
 */
record Efficiency(double share, double backloggedSeconds, double best) {
    static final Efficiency FULL = new Efficiency(1, 0, 0);

    private static final double MEASURING_SECONDS = 30;
    private static final double LOWEST = 0.001;

    Efficiency next(double elapsed, QueueDepth depth, long waiting, @Nullable Workers workers) {
        if (workers == null || !hasAllItWants(depth, waiting, workers)) {
            return new Efficiency(share, 0, 0);
        }
        Workers.Capacity capacity = workers.capacity();
        double slotSeconds = elapsed * capacity.pods() * capacity.slotsPerPod();
        double highest = Math.max(best, Math.clamp(workers.progress().busySeconds() / slotSeconds, LOWEST, 1));
        return backloggedSeconds + elapsed >= MEASURING_SECONDS
                ? new Efficiency(highest, 0, 0)
                : new Efficiency(Math.max(share, highest), backloggedSeconds + elapsed, highest);
    }

    private static boolean hasAllItWants(QueueDepth depth, long waiting, Workers workers) {
        Workers.Capacity capacity = workers.capacity();
        return capacity.pods() > 0
                && waiting > capacity.slotsPerPod()
                && (depth.readyAtLeast() > 0 || !depth.includesDelayed())
                && !capacity.sessions()
                && capacity.openBreakers() + capacity.paused() == 0
                && workers.progress().completed() > 0;
    }
}
