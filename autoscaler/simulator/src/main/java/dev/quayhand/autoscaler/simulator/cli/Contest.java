package dev.quayhand.autoscaler.simulator.cli;

import dev.quayhand.autoscaler.policy.Policy;
import dev.quayhand.autoscaler.simulator.KedaSettings;
import dev.quayhand.autoscaler.simulator.KedaTuner;
import dev.quayhand.autoscaler.simulator.Result;
import dev.quayhand.autoscaler.simulator.Scenario;
import dev.quayhand.autoscaler.simulator.Simulator;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;

/** One case of the benchmark. A ratio is ours over KEDA's, and NaN where no setting of KEDA meets the target. */
record Contest(
        String trace,
        Duration jobTime,
        Result ours,
        Result defaults,
        String tunedSettings,
        double costToTuned,
        double slowWaitToTuned,
        double outageCostToDefaults) {

    private static final int SLOWDOWN = 5;
    private static final double OUTAGE_SECONDS = 900;

    static Contest hold(String trace, Policy policy, Scenario scenario) {
        KedaSettings defaults = KedaSettings.defaults(0, policy.maxReplicas());
        Optional<KedaSettings> tuned = KedaTuner.cheapest(scenario, policy.maxReplicas());
        Result ours = Simulator.run(policy, scenario);

        double middle = scenario.trace().medianSecond();
        Scenario outage = scenario.withTrouble(scenario.trouble().withOutage(middle, OUTAGE_SECONDS));
        Scenario slow = scenario.withTrouble(scenario.trouble().withSlowdown(middle, SLOWDOWN));
        // The cap grows with the work, or both sides would measure only the cap.
        int slowCap = policy.maxReplicas() * SLOWDOWN;
        double slowWait = Simulator.run(policy.retargeted(scenario.lateAfter(), 0, slowCap), slow)
                .p99WaitSeconds();
        return new Contest(
                trace,
                scenario.jobTime(),
                ours,
                Simulator.run(defaults, scenario),
                tuned.map(Contest::describe).orElse("none meets the target"),
                tuned.map(settings -> ours.podSeconds()
                                / Simulator.run(settings, scenario).podSeconds())
                        .orElse(Double.NaN),
                tuned.map(settings -> slowWait
                                / Simulator.run(settings.withMaxReplicas(slowCap), slow)
                                        .p99WaitSeconds())
                        .orElse(Double.NaN),
                Simulator.run(policy, outage).outagePodSeconds()
                        / Simulator.run(defaults, outage).outagePodSeconds());
    }

    double costToDefaults() {
        return ours.podSeconds() / defaults.podSeconds();
    }

    private static String describe(KedaSettings settings) {
        return String.format(
                Locale.ROOT,
                "target %d, min %d, cooldown %d, window %d, %s",
                settings.target(),
                settings.minReplicas(),
                settings.cooldown(),
                settings.stabilization(),
                settings.growth() == KedaSettings.Growth.UNLIMITED ? "jumps" : "doubles");
    }
}
