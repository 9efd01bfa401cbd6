package dev.quayhand.autoscaler.policy;

import org.jspecify.annotations.Nullable;

/**
 * The share of its slots that a pod keeps busy when it has all the work it wants. It is below one when receiving, the
 * CPU or a rate limit holds the pod back, and job time alone would then overstate what a pod gets through.
 *
 * @param backloggedSeconds how long the current measurement has run
 * @param best the highest share seen during it; the highest, because a stale depth makes a drained fleet look slack
 * @param plateau while it is reached, empty slots say nothing about what one pod can do
 */
record Efficiency(double share, double backloggedSeconds, double best, Plateau plateau) {
    static final Efficiency FULL = new Efficiency(1, 0, 0, Plateau.NONE);

    private static final double MEASURING_SECONDS = 30;
    private static final double LOWEST = 0.001;

    Efficiency next(double elapsed, QueueDepth depth, long waiting, @Nullable Workers workers) {
        if (workers == null || !hasAllItWants(depth, waiting, workers)) {
            boolean drained =
                    waiting <= (workers == null ? 0 : workers.capacity().slotsPerPod());
            return new Efficiency(share, 0, 0, drained ? Plateau.NONE : plateau.interrupted());
        }
        Plateau nextPlateau = plateau.next(elapsed, workers);
        if (nextPlateau.reached()) {
            return new Efficiency(share, 0, 0, nextPlateau);
        }
        Workers.Capacity capacity = workers.capacity();
        double slotSeconds = elapsed * capacity.pods() * capacity.slotsPerPod();
        double highest = Math.max(best, Math.clamp(workers.progress().busySeconds() / slotSeconds, LOWEST, 1));
        return backloggedSeconds + elapsed >= MEASURING_SECONDS
                ? new Efficiency(highest, 0, 0, nextPlateau)
                : new Efficiency(Math.max(share, highest), backloggedSeconds + elapsed, highest, nextPlateau);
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
