package dev.quayhand.autoscaler.simulator.cli;

import dev.quayhand.autoscaler.policy.Durations;
import dev.quayhand.autoscaler.policy.Policy;
import dev.quayhand.autoscaler.simulator.InputException;
import dev.quayhand.autoscaler.simulator.KedaSettings;
import dev.quayhand.autoscaler.simulator.Result;
import dev.quayhand.autoscaler.simulator.Scenario;
import dev.quayhand.autoscaler.simulator.Simulator;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** {@code simulate}: what a policy would cost on given arrivals, and how long they would wait. */
@Command(
        name = "simulate",
        sortOptions = false,
        description = "Runs a policy over every message of a trace, on virtual time.")
public final class SimulateCommand extends OfflineCommand {
    enum Peer {
        KEDA
    }

    enum Format {
        TABLE,
        JSON
    }

    @Parameters(paramLabel = "POLICY", description = "A YAML file with a ScalingPolicy.")
    Path file = Path.of("");

    @Mixin
    ScenarioOptions options = new ScenarioOptions();

    @Option(
            names = "--compare",
            paramLabel = "keda",
            description = "Also runs KEDA at its defaults, within the policy's minReplicas and maxReplicas.")
    @Nullable
    Peer peer;

    @Option(names = "--report", paramLabel = "FILE", description = "Draws depth, replicas and wait in one HTML page.")
    @Nullable
    Path report;

    @Option(names = "--format", description = "table or json. Default: table.")
    Format format = Format.TABLE;

    @Override
    void run(PrintWriter out) {
        PolicyFile.Document document = options.choose(PolicyFile.read(file));
        Policy policy = document.policy();
        Scenario scenario = options.scenario(policy);
        Map<String, Result> results = new LinkedHashMap<>();
        Result ours = Simulator.run(policy, scenario);
        results.put("Quayhand", ours);
        String verdict = verdict(ours, policy, scenario);
        if (peer != null) {
            Result keda = Simulator.run(KedaSettings.defaults(policy.minReplicas(), policy.maxReplicas()), scenario);
            results.put("KEDA", keda);
            verdict += " It uses " + Figures.ratio(ours.podSeconds() / keda.podSeconds())
                    + " the pod-seconds of KEDA at its defaults, which " + (keda.metTarget() ? "meets" : "misses")
                    + " the target.";
        }

        String description = options.describe(scenario, policy);
        Table table = table(results);
        if (report != null) {
            write(report, Report.html(document.name(), description, verdict, table, results, scenario));
        }
        if (format == Format.JSON) {
            out.println(json(results));
        } else {
            out.println(description);
            out.println();
            table.print(out);
            out.println();
            out.println(verdict);
        }
    }

    private static String verdict(Result result, Policy policy, Scenario scenario) {
        String target = "the target of 99% of messages starting within " + Durations.format(scenario.lateAfter());
        if (result.metTarget()) {
            return "The policy meets " + target + ".";
        }
        return "The policy misses " + target
                + (result.peakReplicas() == policy.maxReplicas()
                        ? ", and reaches maxReplicas."
                        : "; tune looks for one that meets it.");
    }

    private static Table table(Map<String, Result> results) {
        Table table =
                new Table("Autoscaler", "Pod-seconds", "Late", "p99 wait", "Longest wait", "Peak pods", "Pods started");
        results.forEach((name, result) -> table.add(
                name,
                Figures.whole(result.podSeconds()),
                Figures.percent(result.lateShare()),
                Figures.time(result.p99WaitSeconds()),
                Figures.time(result.longestWaitSeconds()),
                Figures.whole(result.peakReplicas()),
                Figures.whole((double) result.podsStarted())));
        return table;
    }

    private static String json(Map<String, Result> results) {
        ObjectNode root = JsonMapper.shared().createObjectNode();
        results.forEach((name, result) -> root.putObject(name.toLowerCase(Locale.ROOT))
                .put("podSeconds", Math.round(result.podSeconds()))
                .put("lateShare", result.lateShare())
                .put("p99WaitSeconds", Math.rint(result.p99WaitSeconds() * 100) / 100));
        return root.toPrettyString();
    }

    private void write(Path target, String html) {
        try {
            for (Path input : new Path[] {file, options.traceFile}) {
                if (input != null && Files.exists(target) && Files.exists(input) && Files.isSameFile(target, input)) {
                    throw new InputException("The report would overwrite " + input + ". Choose another name.");
                }
            }
            Files.writeString(target, html);
        } catch (IOException e) {
            throw new InputException(
                    "The report cannot be written to " + target
                            + ". Name a file in a folder that exists and is writable.",
                    e);
        }
    }
}
