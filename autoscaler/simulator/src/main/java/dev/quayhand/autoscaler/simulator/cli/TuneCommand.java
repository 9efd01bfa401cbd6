package dev.quayhand.autoscaler.simulator.cli;

import dev.quayhand.autoscaler.policy.Durations;
import dev.quayhand.autoscaler.simulator.InputException;
import dev.quayhand.autoscaler.simulator.PolicyTuner;
import dev.quayhand.autoscaler.simulator.PolicyTuner.Choice;
import dev.quayhand.autoscaler.simulator.Scenario;
import dev.quayhand.autoscaler.simulator.cli.PolicyFile.Document;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Present;
import org.snakeyaml.engine.v2.api.lowlevel.Serialize;
import org.snakeyaml.engine.v2.common.ScalarStyle;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;
import org.snakeyaml.engine.v2.schema.CoreSchema;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code tune}: the price of each wait target, and a policy to apply. */
@Command(
        name = "tune",
        sortOptions = false,
        description = "Shows cost against wait target for a trace, and prints the policy to use.")
public final class TuneCommand extends OfflineCommand {
    private static final List<Duration> TARGETS =
            Stream.of(15, 30, 45, 60, 120, 300, 600).map(Duration::ofSeconds).toList();

    /** A shorter wait is worth having while it costs at most this much more than the cheapest. */
    private static final double WORTHWHILE = 1.1;

    @Parameters(arity = "0..1", paramLabel = "POLICY", description = "The policy to start from. Default: an example.")
    @Nullable
    Path file;

    @Mixin
    ScenarioOptions options = new ScenarioOptions();

    @Override
    void run(PrintWriter out) {
        Document document = file == null ? PolicyFile.example() : options.choose(PolicyFile.read(file));
        Scenario scenario = options.scenario(document.policy());
        Optional<Duration> required = options.requiredWait(document.policy());
        List<Choice> choices = Stream.concat(TARGETS.stream(), required.stream())
                .distinct()
                .sorted()
                .map(wait -> PolicyTuner.tune(document.policy(), scenario.withLateAfter(wait)))
                .toList();
        out.println(options.describe(scenario, document.policy()));
        out.println();
        table(choices).print(out);
        out.println();

        List<Choice> met =
                choices.stream().filter(choice -> choice.result().metTarget()).toList();
        double cheapest = met.stream()
                .mapToDouble(choice -> choice.result().podSeconds())
                .min()
                .orElse(0);
        Choice chosen = met.stream()
                .filter(choice -> required.isPresent()
                        ? choice.maxWait().equals(required.get())
                        : choice.result().podSeconds() <= cheapest * WORTHWHILE)
                .findFirst()
                .orElseThrow(() -> new InputException("No setting meets the wait target on these arrivals."
                        + " Allow a longer wait, give pods more slots, or start them faster."));
        out.println(
                required.isPresent()
                        ? "# Meets the wait of " + Durations.format(chosen.maxWait()) + " that you asked for."
                        : "# The shortest wait that costs within 10% of the cheapest.");
        out.print(yaml(document.yaml(), chosen));
    }

    private static Table table(List<Choice> choices) {
        Table table = new Table("maxWait", "minReplicas", "maxReplicas", "Pod-seconds", "Late", "p99 wait", "Target");
        for (Choice choice : choices) {
            table.add(
                    Durations.format(choice.maxWait()),
                    Figures.whole(choice.minReplicas()),
                    Figures.whole(choice.maxReplicas()),
                    Figures.whole(choice.result().podSeconds()),
                    Figures.percent(choice.result().lateShare()),
                    Figures.time(choice.result().p99WaitSeconds()),
                    choice.result().metTarget() ? "met" : "missed");
        }
        return table;
    }

    /** The user's own document, with the choice as the goal of every queue. */
    private static String yaml(MappingNode document, Choice choice) {
        MappingNode spec = (MappingNode) PolicyFile.field(document, "spec").orElseThrow();
        for (Node queue : ((SequenceNode) PolicyFile.field(spec, "queues").orElseThrow()).getValue()) {
            remove((MappingNode) queue, "maxWait", "messagesPerReplica", "activationThreshold");
        }
        remove(spec, "maxWait", "messagesPerReplica", "minReplicas", "maxReplicas");
        put(spec, "maxWait", Tag.STR, Durations.format(choice.maxWait()));
        put(spec, "minReplicas", Tag.INT, Integer.toString(choice.minReplicas()));
        put(spec, "maxReplicas", Tag.INT, Integer.toString(choice.maxReplicas()));
        DumpSettings settings = DumpSettings.builder()
                .setSchema(new CoreSchema())
                .setIndicatorIndent(2)
                .setIndentWithIndicator(true)
                .setExplicitStart(true)
                .build();
        return new Present(settings)
                .emitToString(new Serialize(settings).serializeOne(document).iterator());
    }

    private static void remove(MappingNode node, String... names) {
        node.getValue().removeIf(entry -> Arrays.stream(names).anyMatch(name -> PolicyFile.isNamed(entry, name)));
    }

    private static void put(MappingNode node, String name, Tag tag, String value) {
        node.getValue()
                .add(new NodeTuple(
                        new ScalarNode(Tag.STR, name, ScalarStyle.PLAIN),
                        new ScalarNode(tag, value, ScalarStyle.PLAIN)));
    }
}
