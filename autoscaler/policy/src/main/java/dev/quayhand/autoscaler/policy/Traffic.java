package dev.quayhand.autoscaler.policy;

import org.jspecify.annotations.Nullable;

/**
 * A queue's arrivals and waiting messages, reconstructed from its depth and the workers' counters.
 *
 * @param fastRate arrivals a second, over the last few seconds
 * @param slowRate the same over about a minute
 * @param lastWorkAt when a message was last waiting, running or finishing
 * @param surge pods that recent bursts needed sooner than any could start
 */
record Traffic(
        double time,
        long waiting,
        long inFlight,
        Cohorts cohorts,
        double fastRate,
        double slowRate,
        Efficiency efficiency,
        double lastWorkAt,
        double surge) {

    private static final double SURGE_FADES_SECONDS = 1800;

    static Traffic next(
            @Nullable Traffic before,
            Moment moment,
            double maxWait,
            JobModel job,
            QueueDepth depth,
            long waiting,
            @Nullable Workers workers) {
        double now = moment.now();
        long inFlight = workers == null ? 0 : workers.inFlight();
        if (before == null) {
            // Little's law gives the rate that the running jobs imply. A fleet that exists has had work lately.
            double rate = (workers == null ? 0 : workers.capacity().running()) / job.seconds();
            Cohorts cohorts = Cohorts.NONE.next(now - Moment.TICK / 2, 0, waiting, maxWait);
            double lastWorkAt = moment.current() + waiting > 0 ? now : Double.NEGATIVE_INFINITY;
            return new Traffic(now, waiting, inFlight, cohorts, rate, rate, Efficiency.FULL, lastWorkAt, 0);
        }
        // Two decisions may fall in one instant, and a clock may step back.
        double elapsed = Math.max(now - before.time, 0.001);
        Workers.Progress progress = workers == null ? Workers.Progress.NONE : workers.progress();
        double started = progress.completed() + progress.failed() + inFlight - before.inFlight;
        double rate = (waiting - before.waiting + started) / elapsed;
        return new Traffic(
                now,
                waiting,
                inFlight,
                before.cohorts.next(now - elapsed / 2, Math.max(0, started), waiting, maxWait),
                average(before.fastRate, rate, elapsed, 10 + 0.5 * job.seconds()),
                average(before.slowRate, rate, elapsed, 30 + 1 * job.seconds()),
                before.efficiency.next(elapsed, depth, waiting, workers),
                waiting + inFlight + progress.completed() > 0 ? now : before.lastWorkAt,
                before.surge * Math.exp(-elapsed / SURGE_FADES_SECONDS));
    }

    private static double average(double before, double sample, double elapsed, double timeConstant) {
        return sample + (before - sample) * Math.exp(-elapsed / timeConstant);
    }

    Traffic remembering(double pods) {
        return pods <= surge
                ? this
                : new Traffic(time, waiting, inFlight, cohorts, fastRate, slowRate, efficiency, lastWorkAt, pods);
    }

    double oldestWait() {
        return cohorts.size() == 0 ? 0 : Math.max(0, time - cohorts.arrivedAt(0));
    }
}
