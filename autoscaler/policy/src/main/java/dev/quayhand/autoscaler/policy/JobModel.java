package dev.quayhand.autoscaler.policy;

import org.jspecify.annotations.Nullable;

/**
 * What one pod gets through, learned from the workers.
 *
 * @param busySeconds slot-seconds spent on the recent runs
 * @param runs how many those were; older runs count for less
 */
record JobModel(String handler, int slotsPerPod, boolean sessions, double busySeconds, double runs) {
    /** Enough runs for a steady average, and few enough to notice soon that jobs have become slower. */
    private static final double REMEMBERED_RUNS = 100;

    private static final double SHORTEST_SECONDS = 1e-6;

    static JobModel from(Learned.Job job) {
        double runs = REMEMBERED_RUNS / 2;
        return new JobModel(job.handler(), job.slotsPerPod(), job.sessions(), job.seconds() * runs, runs);
    }

    static JobModel updated(@Nullable JobModel before, Workers workers) {
        Workers.Capacity capacity = workers.capacity();
        Workers.Progress progress = workers.progress();
        double busy = before == null ? 0 : before.busySeconds;
        double runs = before == null ? 0 : before.runs;
        // Runs during an outage, whether they fail at once or hang, say nothing about the work.
        if (capacity.openBreakers() == 0 && progress.failed() <= progress.completed()) {
            long finished = progress.completed() + progress.failed();
            double decay = Math.exp(-Math.min(0.5, finished / REMEMBERED_RUNS));
            busy = busy * decay + progress.busySeconds();
            runs = runs * decay + finished;
        }
        return new JobModel(workers.handler(), Math.max(1, capacity.slotsPerPod()), capacity.sessions(), busy, runs);
    }

    boolean measured() {
        return busySeconds > 0 || runs > 0;
    }

    /** Slot-seconds for one message. Until one finishes, the time spent so far. */
    double seconds() {
        return Math.max(SHORTEST_SECONDS, busySeconds / Math.max(1, runs));
    }
}
