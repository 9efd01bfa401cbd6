package dev.quayhand.autoscaler.policy;

import org.jspecify.annotations.Nullable;

/**
 * Separates the messages that a free slot could take from those that are running or delayed.
 *
 * @param waiting messages that a free slot could take
 * @param hidden messages that the last complete peek showed to be neither ready nor with a worker
 * @param hiddenAt when that was; NaN if it was before a restart
 * @param stillHidden those of them that are not yet assumed to have come due
 * @param doubtful the part of {@code waiting} that rests on that assumption
 */
record Backlog(long waiting, long hidden, double hiddenAt, long stillHidden, long doubtful) {
    static final Backlog NONE = new Backlog(0, 0, 0, 0, 0);

    /** While peeks come back full, the number of hidden messages assumed to have come due doubles this often. */
    private static final double DOUBT_DOUBLES_SECONDS = 15;

    static Backlog resumed(long hidden) {
        return new Backlog(0, hidden, Double.NaN, hidden, 0);
    }

    Backlog next(double now, QueueDepth depth, @Nullable Workers workers) {
        long unleased = Math.max(0, depth.messages() - (workers == null ? 0 : workers.inFlight() + workers.held()));
        if (depth.readyAtLeast() == depth.readyAtMost()) {
            long unseen = Math.max(0, unleased - depth.readyAtMost());
            return new Backlog(depth.readyAtMost(), unseen, now, unseen, 0);
        }
        double since = Double.isNaN(hiddenAt) ? now : hiddenAt;
        long atMost = Math.min(hidden, unleased);
        double due = QueueDepth.PEEK_LIMIT * (Math.pow(2, Math.max(0, now - since) / DOUBT_DOUBLES_SECONDS) - 1);
        long notDue = (long) Math.max(0, atMost - due);
        long delayed = workers != null && depth.includesDelayed() ? workers.delayed() : 0;
        long ready = Math.clamp(unleased - Math.max(notDue, delayed), depth.readyAtLeast(), depth.readyAtMost());
        long certain = Math.clamp(unleased - atMost, depth.readyAtLeast(), ready);
        return new Backlog(ready, atMost, since, notDue, ready - certain);
    }

    /**
     * Messages that are only assumed to be due at most double the fleet. If they are not due, that fleet soon empties
     * the peek, which settles the matter.
     */
    Demand limit(Demand demand, Moment moment) {
        if (doubtful == 0) {
            return demand;
        }
        long forCertain = (long) Math.ceil(demand.replicas() * (1 - (double) doubtful / waiting));
        long doubled = Math.max(Math.max(1, moment.current()), 2L * moment.ready());
        return demand.atMost(Math.max(forCertain, doubled), Reason.MAY_BE_DELAYED);
    }
}
