package dev.quayhand.autoscaler.policy;

import org.jspecify.annotations.Nullable;

/**
 * What one pod gets through, learned from the workers.
 *
 * @param busySeconds slot-seconds spent on the recent runs
 * @param runs how many those were; older runs count for less
 * @param surprise the evidence that jobs now take twice as long: a CUSUM of the log-likelihood ratio of completions
 */
record JobModel(String handler, int slotsPerPod, boolean sessions, double busySeconds, double runs, double surprise) {
    /** Enough for a steady average. */
    private static final double REMEMBERED_RUNS = 100;

    /** Beyond this, jobs have become slower, and only a few of the old runs still count. */
    private static final double TOLERATED_SURPRISE = 4;

    private static final double RUNS_AFTER_SURPRISE = 10;
    private static final double SHORTEST_SECONDS = 1e-6;

    static JobModel from(Learned.Job job) {
        double runs = REMEMBERED_RUNS / 2;
        return new JobModel(job.handler(), job.slotsPerPod(), job.sessions(), job.seconds() * runs, runs, 0);
    }

    static JobModel updated(@Nullable JobModel before, Workers workers) {
        Workers.Capacity capacity = workers.capacity();
        Workers.Progress progress = workers.progress();
        double busy = before == null ? 0 : before.busySeconds;
        double runs = before == null ? 0 : before.runs;
        double surprise = before == null ? 0 : before.surprise;
        // Runs during an outage say nothing about the work. Those that hang look like slow jobs until they time out.
        if (capacity.openBreakers() == 0 && 2 * progress.failed() <= progress.runs()) {
            long finished = progress.runs();
            double expected = before == null ? 0 : progress.busySeconds() / before.seconds();
            surprise = Math.max(0, surprise + expected / 2 - finished * Math.log(2));
            double decay = Math.exp(-Math.min(0.5, finished / REMEMBERED_RUNS));
            if (surprise > TOLERATED_SURPRISE) {
                decay = Math.min(decay, RUNS_AFTER_SURPRISE / runs);
                surprise = 0;
            }
            busy = busy * decay + progress.busySeconds();
            runs = runs * decay + finished;
        }
        return new JobModel(
                workers.handler(), Math.max(1, capacity.slotsPerPod()), capacity.sessions(), busy, runs, surprise);
    }

    boolean measured() {
        return busySeconds > 0 || runs > 0;
    }

    /** Slot-seconds for one message. Until one finishes, the time spent so far. */
    double seconds() {
        return Math.max(SHORTEST_SECONDS, busySeconds / Math.max(1, runs));
    }
}
