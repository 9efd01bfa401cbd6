package dev.quayhand.autoscaler.simulator;

/**
 * What goes wrong during a run. Times are seconds from the start of the trace.
 *
 * @param slowdown the factor on the times of jobs that start after {@code slowFrom}
 * @param outageFrom when the handlers' dependency fails: no message starts, and the workers' breaker opens
 * @param depthLag how stale the depth is when it is read
 */
public record Trouble(double slowFrom, double slowdown, double outageFrom, double outageUntil, double depthLag) {
    private static final double NEVER = Double.POSITIVE_INFINITY;

    public static final Trouble NONE = new Trouble(NEVER, 1, NEVER, NEVER, 0);

    public Trouble withSlowdown(double from, double factor) {
        return new Trouble(from, factor, outageFrom, outageUntil, depthLag);
    }

    public Trouble withOutage(double from, double seconds) {
        return new Trouble(slowFrom, slowdown, from, from + seconds, depthLag);
    }

    public Trouble withDepthLag(double seconds) {
        return new Trouble(slowFrom, slowdown, outageFrom, outageUntil, seconds);
    }

    boolean outageAt(double second) {
        return second >= outageFrom && second < outageUntil;
    }
}
