package dev.quayhand.autoscaler.simulator.cli;

import static java.util.stream.Collectors.joining;

import dev.quayhand.autoscaler.policy.Durations;
import dev.quayhand.autoscaler.policy.Policy;
import dev.quayhand.autoscaler.simulator.InputException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code check}: validates policies without a cluster. */
@Command(name = "check", description = "Checks policies, and names the line, the field and the fix of each fault.")
public final class CheckCommand extends OfflineCommand {
    @Parameters(arity = "1..*", paramLabel = "POLICY", description = "YAML files, or - for standard input.")
    List<Path> files = new ArrayList<>();

    @Override
    void run(PrintWriter out) {
        List<String> faults = new ArrayList<>();
        for (Path file : files) {
            try {
                for (PolicyFile.Document document : PolicyFile.read(file)) {
                    out.println(document.name() + " is valid: " + summary(document.policy()));
                }
            } catch (InputException e) {
                faults.add(e.getMessage());
            }
        }
        if (!faults.isEmpty()) {
            throw new InputException(String.join(System.lineSeparator(), faults));
        }
    }

    private static String summary(Policy policy) {
        return "Deployment " + policy.target() + ", " + policy.minReplicas() + " to " + policy.maxReplicas()
                + " replicas, for "
                + policy.queues().stream().map(CheckCommand::summary).collect(joining(", "))
                + (policy.paused() ? "; paused" : "")
                + (policy.observeOnly() ? "; observe-only" : "")
                + ".";
    }

    private static String summary(Policy.Queue queue) {
        String goal = switch (queue.goal()) {
            case Policy.MaxWait(Duration limit) -> "maxWait " + Durations.format(limit);
            case Policy.MessagesPerReplica depth -> depth.messages() + " messages per replica";
        };
        return queue.name() + " ("
                + (queue.entities().size() > 1 ? queue.entities().size() + " shards, " : "") + goal + ")";
    }
}
