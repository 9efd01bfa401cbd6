package dev.quayhand.autoscaler.policy;

import org.jspecify.annotations.Nullable;

/**
 * Separates the messages that a free slot could take from those that are running or delayed.
 *
 * @param waiting messages that a free slot could take
 * @param hidden messages that the last complete peek showed to be neither ready nor with a worker
 * @param hiddenAt when that was
 */
record Backlog(long waiting, long hidden, double hiddenAt) {
    static final Backlog NONE = new Backlog(0, 0, 0);

    /** While peeks come back full, the number of hidden messages assumed to have come due doubles this often. */
    private static final double DOUBT_DOUBLES_SECONDS = 15;

    Backlog next(double now, QueueDepth depth, @Nullable Workers workers) {
        long unleased = Math.max(0, depth.messages() - (workers == null ? 0 : workers.inFlight() + workers.held()));
        if (depth.readyAtLeast() == depth.readyAtMost()) {
            return new Backlog(depth.readyAtMost(), Math.max(0, unleased - depth.readyAtMost()), now);
        }
        double due = QueueDepth.PEEK_LIMIT * (Math.pow(2, (now - hiddenAt) / DOUBT_DOUBLES_SECONDS) - 1);
        long stillHidden = (long) Math.max(0, hidden - due);
        long delayed = workers != null && depth.includesDelayed() ? workers.delayed() : 0;
        long waiting = Math.clamp(unleased - Math.max(stillHidden, delayed), depth.readyAtLeast(), depth.readyAtMost());
        return new Backlog(waiting, hidden, hiddenAt);
    }
}
