package dev.quayhand.autoscaler.simulator.cli;

import dev.quayhand.autoscaler.policy.InvalidPolicyException;
import dev.quayhand.autoscaler.policy.Policy;
import dev.quayhand.autoscaler.policy.Problem;
import dev.quayhand.autoscaler.policy.ScalingPolicySpec;
import dev.quayhand.autoscaler.simulator.InputException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.schema.CoreSchema;
import tools.jackson.databind.json.JsonMapper;

/** Reads the ScalingPolicies of a YAML file. It passes over other resources, so a whole release can be checked. */
final class PolicyFile {
    private static final String API_VERSION = "quayhand.dev/v1alpha1";
    private static final String KIND = "ScalingPolicy";

    /** A valid policy, and the YAML that it came from. */
    record Document(String name, Policy policy, MappingNode yaml) {}

    /** The fields of the resource; those typed Object belong to Kubernetes and are not looked into. */
    private record Resource(String apiVersion, String kind, Object metadata, ScalingPolicySpec spec, Object status) {}

    private final String source;
    private final List<Document> documents = new ArrayList<>();
    private final List<String> faults = new ArrayList<>();

    /** The line on which each name and each target was first claimed. */
    private final Map<String, Integer> claims = new HashMap<>();

    private PolicyFile(String source) {
        this.source = source;
    }

    /** Reads standard input if the file is {@code -}. Throws with every fault in the file, one on each line. */
    static List<Document> read(Path file) {
        if (file.toString().equals("-")) {
            return read("stdin", System.in);
        }
        try (InputStream in = Files.newInputStream(file)) {
            return read(file.toString(), in);
        } catch (NoSuchFileException e) {
            throw new InputException(file + ": there is no such file.", e);
        } catch (IOException e) {
            throw new InputException(file + " cannot be read: " + e.getMessage(), e);
        }
    }

    /** A policy for those who have none yet. */
    static Document example() {
        try (InputStream in = Objects.requireNonNull(PolicyFile.class.getResourceAsStream("example.yaml"))) {
            return read("example", in).getFirst();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static List<Document> read(String source, InputStream in) {
        PolicyFile file = new PolicyFile(source);
        try {
            new Compose(LoadSettings.builder()
                            .setSchema(new CoreSchema())
                            .setMaxAliasesForCollections(200)
                            .build())
                    .composeAllFromInputStream(in)
                    .forEach(file::document);
        } catch (MarkedYamlEngineException e) {
            // The exception's own message quotes the file, which may hold a Secret.
            int line = e.getProblemMark().map(mark -> mark.getLine() + 1).orElse(1);
            file.faults.add(
                    source + ":" + line + ": this is not YAML: " + e.getProblem()
                            + ". Use plain spaces, not tabs or no-break spaces, and quote values that start with * or contain ': '.");
        } catch (YamlEngineException e) {
            file.faults.add(source + " cannot be read: "
                    + (e.getCause() instanceof CharacterCodingException ? "it is not UTF-8" : e.getMessage())
                    + ". Save it as YAML in UTF-8.");
        } catch (StackOverflowError e) {
            file.faults.add(source + " is nested too deeply to be a policy.");
        }
        if (file.faults.isEmpty() && file.documents.isEmpty()) {
            file.faults.add(source + " holds no policy. One starts with apiVersion: " + API_VERSION + " and kind: "
                    + KIND + ".");
        }
        if (!file.faults.isEmpty()) {
            throw new InputException(String.join(System.lineSeparator(), file.faults));
        }
        return file.documents;
    }

    private void document(Node node) {
        String kind = text(node, "kind");
        if (kind.equals("List") && field(node, "items").orElse(null) instanceof SequenceNode items) {
            items.getValue().stream()
                    .filter(item -> !text(item, "kind").equals("List"))
                    .forEach(this::document);
        } else if (node instanceof MappingNode mapping
                && (kind.equalsIgnoreCase(KIND)
                        || text(node, "apiVersion").toLowerCase(Locale.ROOT).startsWith("quayhand"))) {
            policy(mapping);
        }
    }

    private void policy(MappingNode node) {
        YamlBinder binder = new YamlBinder();
        Object spec = binder.bind("", node, Resource.class) instanceof Map<?, ?> fields ? fields.get("spec") : null;
        Policy policy = validate(spec == null ? Map.of() : spec, binder);
        expect(binder, node, "apiVersion", API_VERSION);
        expect(binder, node, "kind", KIND);
        String name =
                field(node, "metadata").map(metadata -> text(metadata, "name")).orElse("");
        String namespace = field(node, "metadata")
                .map(metadata -> text(metadata, "namespace"))
                .orElse("");
        if (name.matches("[a-z0-9]([-a-z0-9.]{0,251}[a-z0-9])?")) {
            claim(binder, "metadata.name", namespace + "/" + name, "Give each policy its own name.");
        } else {
            binder.reject(
                    "metadata.name",
                    name.isEmpty() ? "is missing" : "is not a valid name",
                    "Use lower-case letters, digits, '-' and '.'.");
        }
        if (policy != null) {
            if (!policy.observeOnly()) {
                claim(
                        binder,
                        "spec.target.name",
                        namespace + "/" + policy.target(),
                        "List all of a Deployment's queues in one policy.");
            }
            documents.add(new Document(name, policy, node));
        }
        binder.problems().stream()
                .sorted(Comparator.comparingInt(problem -> binder.line(problem.path())))
                .forEach(problem -> faults.add(source + ":" + binder.line(problem.path()) + ": " + problem));
    }

    private static @Nullable Policy validate(Object spec, YamlBinder binder) {
        try {
            return Policy.of(JsonMapper.shared().convertValue(spec, ScalingPolicySpec.class));
        } catch (InvalidPolicyException e) {
            // A field that was mistyped is not also missing.
            boolean mistyped = !binder.problems().isEmpty();
            for (Problem problem : e.problems()) {
                if (!mistyped || !problem.message().matches("is (missing|empty)")) {
                    binder.problems().add(problem);
                }
            }
            return null;
        }
    }

    private static void expect(YamlBinder binder, Node node, String field, String value) {
        if (!text(node, field).equals(value)) {
            binder.reject(field, "is not " + value, "Write " + field + ": " + value + ".");
        }
    }

    private void claim(YamlBinder binder, String path, String value, String fix) {
        Integer earlier = claims.putIfAbsent(path + " " + value, binder.line(path));
        if (earlier != null) {
            binder.reject(path, "is the same as on line " + earlier, fix);
        }
    }

    static Optional<Node> field(Node node, String name) {
        return node instanceof MappingNode mapping
                ? mapping.getValue().stream()
                        .filter(entry -> isNamed(entry, name))
                        .map(NodeTuple::getValueNode)
                        .findFirst()
                : Optional.empty();
    }

    static boolean isNamed(NodeTuple entry, String name) {
        return entry.getKeyNode() instanceof ScalarNode key && key.getValue().equals(name);
    }

    private static String text(Node node, String name) {
        return field(node, name).orElse(null) instanceof ScalarNode value ? value.getValue() : "";
    }
}
