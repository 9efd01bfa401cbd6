package dev.quayhand.autoscaler.simulator;

import dev.quayhand.autoscaler.policy.Policy;

/**
 * Predicts what an autoscaler costs and how long messages wait. The same arguments always give the same result.
 *
 * <pre>{@code
 * Trace trace = Trace.ofArrivals(sendTimes, Duration.ofMinutes(3));
 * double podSeconds = Simulator.run(policy, Scenario.of(trace, jobTime, 4, startup, maxWait)).podSeconds();
 * }</pre>
 */
public final class Simulator {
    private Simulator() {}

    /** Runs the controller's own decision. */
    public static Result run(Policy policy, Scenario scenario) {
        return new Run(scenario, new QuayhandAutoscaler(policy, scenario)).finish();
    }

    /** Runs the model of KEDA, with the same pods, draining and choice of pods to remove. */
    public static Result run(KedaSettings settings, Scenario scenario) {
        return new Run(scenario, new Keda(settings)).finish();
    }
}
