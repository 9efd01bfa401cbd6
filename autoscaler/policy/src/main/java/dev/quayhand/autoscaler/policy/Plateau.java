package dev.quayhand.autoscaler.policy;

/**
 * Notices that a limit which all pods share, such as the queue's own throughput, holds the fleet back: under a backlog,
 * slots stay empty and a larger fleet completes no more than a smaller one. A limit on each pod also leaves slots empty,
 * but then completions follow the fleet's size.
 *
 * @param reference the finished measurement that the next is compared with
 * @param current the measurement under way
 */
record Plateau(boolean reached, Sample reference, Sample current) {
    static final Plateau NONE = new Plateau(false, Sample.NONE, Sample.NONE);

    /** Shorter than {@link Efficiency}'s measurement, so that a plateau is known before it is blamed on the pods. */
    private static final double MEASURING_SECONDS = 15;

    /** Fleets or rates that differ by less than this factor count as the same. */
    private static final double DISTINCT = 1.25;

    /** Added pods are of no use if each brings less than this share of what the others do. */
    private static final double LEAST_GAIN = 0.25;

    private static final double BUSY_SHARE = 0.5;

    /** What a fleet of about one size did under a backlog. */
    record Sample(int pods, double seconds, double busySeconds, long completed) {
        static final Sample NONE = new Sample(0, 0, 0, 0);

        double rate() {
            return completed / seconds;
        }

        boolean differsFrom(int otherPods) {
            return Math.max(pods, otherPods) >= DISTINCT * Math.min(pods, otherPods);
        }
    }

    /** Adds an interval in which the workers had all the work they wanted. */
    Plateau next(double elapsed, Workers workers) {
        Workers.Capacity capacity = workers.capacity();
        if (current.differsFrom(capacity.pods())) {
            // New pods were there for only a part of this interval.
            return new Plateau(reached, reference, new Sample(capacity.pods(), 0, 0, 0));
        }
        Sample sample = new Sample(
                current.pods,
                current.seconds + elapsed,
                current.busySeconds + workers.progress().busySeconds(),
                current.completed + workers.progress().completed());
        if (sample.seconds < MEASURING_SECONDS) {
            return new Plateau(reached, reference, sample);
        }
        Sample fresh = new Sample(capacity.pods(), 0, 0, 0);
        boolean busy = sample.busySeconds >= BUSY_SHARE * sample.seconds * sample.pods * capacity.slotsPerPod();
        if (busy || reference.pods == 0) {
            return new Plateau(false, sample, fresh);
        }
        if (reference.differsFrom(sample.pods)) {
            boolean grew = sample.pods > reference.pods;
            return new Plateau(grew ? gainsNothing(reference, sample) : gainsNothing(sample, reference), sample, fresh);
        }
        boolean limitLifted = sample.rate() >= DISTINCT * reference.rate();
        return limitLifted ? new Plateau(false, sample, fresh) : new Plateau(reached, reference, fresh);
    }

    /** Drops the measurement under way. */
    Plateau interrupted() {
        return new Plateau(reached, reference, Sample.NONE);
    }

    private static boolean gainsNothing(Sample smaller, Sample larger) {
        double gainPerPod = (larger.rate() - smaller.rate()) / (larger.pods - smaller.pods);
        return gainPerPod < LEAST_GAIN * smaller.rate() / smaller.pods;
    }
}
