package dev.quayhand.autoscaler.simulator.cli;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.quayhand.autoscaler.policy.Problem;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.commons.text.similarity.LevenshteinDistance;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;

/**
 * Checks one YAML document against a record type, as strictly as the API server checks it against the CRD. Unlike a data
 * binder it goes on after a fault, and it notes the line of every field.
 */
final class YamlBinder {
    private static final Map<String, String> KEDA_FIELDS = Map.of(
            "scaleTargetRef", "target",
            "triggers", "queues",
            "queueName", "name",
            "queueLength", "messagesPerReplica",
            "messageCount", "messagesPerReplica",
            "minReplicaCount", "minReplicas",
            "maxReplicaCount", "maxReplicas");

    private final Map<String, Integer> lines = new HashMap<>();
    private final List<Problem> problems = new ArrayList<>();

    List<Problem> problems() {
        return problems;
    }

    /** The line of a field, or of the nearest one that should contain it. */
    int line(String path) {
        int parent = Math.max(0, Math.max(path.lastIndexOf('.'), path.lastIndexOf('[')));
        return lines.containsKey(path) || path.isEmpty()
                ? lines.getOrDefault(path, 1)
                : line(path.substring(0, parent));
    }

    /** The node as maps, lists and scalars that fit the type. What does not fit is reported and left out. */
    @Nullable
    Object bind(String path, Node node, Type type) {
        lines.putIfAbsent(path, lineOf(node));
        if (node.getTag().equals(Tag.NULL) || type == Object.class) {
            return null;
        }
        if (type instanceof ParameterizedType list) {
            if (!(node instanceof SequenceNode sequence)) {
                return reject(path, "is not a list", "Start each item with '- '.");
            }
            List<@Nullable Object> items = new ArrayList<>();
            for (Node item : sequence.getValue()) {
                items.add(bind(path + "[" + items.size() + "]", item, list.getActualTypeArguments()[0]));
            }
            return items;
        }
        Class<?> raw = (Class<?>) type;
        if (raw.isRecord()) {
            return fields(path, node, raw);
        }
        return node instanceof ScalarNode scalar
                ? scalar(path, scalar, raw)
                : reject(path, "is not a single value", "Write the value on the same line, after the colon.");
    }

    private @Nullable Object fields(String path, Node node, Class<?> type) {
        Map<String, Type> known = new LinkedHashMap<>();
        for (RecordComponent component : type.getRecordComponents()) {
            known.put(component.getName(), component.getGenericType());
        }
        if (!(node instanceof MappingNode mapping)) {
            return reject(
                    path,
                    "is not a mapping",
                    "Write it like {" + known.keySet().iterator().next() + ": ...}.");
        }
        Map<String, @Nullable Object> values = new HashMap<>();
        for (NodeTuple entry : mapping.getValue()) {
            String name = entry.getKeyNode() instanceof ScalarNode key ? key.getValue() : "?";
            String child = (path.isEmpty() ? "" : path + ".") + name.replaceAll("\\p{Cntrl}", "?");
            Integer earlier = lines.put(child, lineOf(entry.getKeyNode()));
            Type fieldType = known.get(name);
            if (fieldType == null) {
                reject(child, "is not a known field", suggestion(name, known.keySet()));
            } else if (values.containsKey(name)) {
                reject(child, "is already set on line " + earlier, "Keep one of them.");
            } else {
                values.put(name, bind(child, entry.getValueNode(), fieldType));
            }
        }
        return values;
    }

    private @Nullable Object scalar(String path, ScalarNode node, Class<?> type) {
        String text = node.getValue();
        if (type == Integer.class) {
            return node.isPlain() && text.matches("[-+]?(0|[1-9][0-9]{0,8})(\\.0+)?")
                    ? (Object) (int) Double.parseDouble(text)
                    : reject(
                            path, "is not a whole number", "Write up to nine digits, without quotes or leading zeros.");
        }
        if (type == Boolean.class) {
            // kubectl reads YAML 1.1, which has more words for true and false.
            return node.isPlain() && text.matches("(?i)true|false|yes|no|on|off")
                    ? (Object) text.matches("(?i)true|yes|on")
                    : reject(path, "is not true or false", "Write true or false, without quotes.");
        }
        if (type.isEnum()) {
            List<String> names =
                    Arrays.stream(type.getFields()).map(YamlBinder::jsonName).toList();
            return names.contains(text) ? text : reject(path, "is not a known value", suggestion(text, names));
        }
        return node.getTag().equals(Tag.STR) || !path.matches(".*\\.(name|key|subscription)")
                ? text
                : reject(path, "is not text", "Put it in quotes.");
    }

    private static String jsonName(AnnotatedElement constant) {
        return constant.getAnnotation(JsonProperty.class).value();
    }

    private static String suggestion(String given, Collection<String> known) {
        String renamed = KEDA_FIELDS.get(given);
        if (renamed != null && known.contains(renamed)) {
            return "KEDA's " + given + " is " + renamed + " here.";
        }
        return known.stream()
                .filter(name -> distance(given, name) >= 0)
                .min(Comparator.comparingInt(name -> distance(given, name)))
                .map(name -> "Did you mean " + name + "?")
                .orElse("Use one of " + String.join(", ", known) + ".");
    }

    /** Negative if the two are too far apart for one to be a slip for the other. */
    private static int distance(String given, String known) {
        return new LevenshteinDistance(Math.max(2, known.length() / 3))
                .apply(given.toLowerCase(Locale.ROOT), known.toLowerCase(Locale.ROOT));
    }

    @Nullable
    Object reject(String path, String message, String fix) {
        problems.add(new Problem(path, message, fix));
        return null;
    }

    static int lineOf(Node node) {
        return node.getStartMark().map(Mark::getLine).orElse(0) + 1;
    }
}
