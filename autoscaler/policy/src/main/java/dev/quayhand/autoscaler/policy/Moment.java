package dev.quayhand.autoscaler.policy;

/**
 * What every queue of one decision has in common.
 *
 * @param now seconds since the epoch
 * @param startup seconds until a pod asked for now is ready
 */
record Moment(double now, Pods pods, double startup) {
    static final double TICK = Durations.seconds(Scaler.INTERVAL);

    int current() {
        return pods.replicas();
    }

    /** Ready pods that will stay. */
    int ready() {
        return Math.min(pods.ready(), pods.replicas());
    }
}
