package dev.quayhand.autoscaler.policy;

import java.time.Duration;

/**
 * Applies a policy's upward stabilisation and rate limits. It remembers the counts that it saw and not those it asked
 * for, so a failed write uses up no allowance. Minima are kept negated, since a {@link Window} keeps maxima.
 */
record Pacer(Window leastWanted, Window fewestPods, Window mostPods, double lastTime) {
    static final Pacer NEW = new Pacer(Window.EMPTY, Window.EMPTY, Window.EMPTY, Double.NaN);

    Pacer observe(Policy policy, double now, int current, int wanted) {
        Duration delay = policy.scaleUp().stabilization();
        double span = delay == null ? 0 : Durations.seconds(delay);
        Window before = Double.isNaN(lastTime) ? Window.EMPTY.with(now, -current, span) : leastWanted;
        return new Pacer(
                before.with(now, -wanted, span),
                fewestPods.with(
                        now, -current, Durations.seconds(policy.scaleUp().period())),
                mostPods.with(now, current, Durations.seconds(policy.scaleDown().period())),
                now);
    }

    Demand limit(Policy policy, int current, Demand wanted) {
        int fewest = (int) -fewestPods.max();
        int most = (int) mostPods.max();
        return wanted.atMost(Math.max(current, (int) -leastWanted.max()), Reason.STABILIZING)
                .atMost(Math.max(current, fewest + policy.scaleUp().step(fewest)), Reason.RATE_LIMITED)
                .atLeast(Math.min(current, most - policy.scaleDown().step(most)), Reason.RATE_LIMITED);
    }
}
