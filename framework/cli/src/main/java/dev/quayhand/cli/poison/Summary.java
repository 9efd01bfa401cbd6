package dev.quayhand.cli.poison;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.quayhand.cli.message.Json;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Counts poison messages by cause, and keeps none of them. */
public final class Summary {
    /**
     * The messages that share a fault.
     *
     * @param example the id of one of them
     */
    public record Group(
            String name,
            String reason,
            String kind,
            String pattern,
            long count,
            Instant first,
            Instant last,
            String example) {
        private Group plus(Instant time) {
            return new Group(
                    name,
                    reason,
                    kind,
                    pattern,
                    count + 1,
                    time.isBefore(first) ? time : first,
                    time.isAfter(last) ? time : last,
                    example);
        }

        public ObjectNode json() {
            return Json.object()
                    .put("group", name)
                    .put("count", count)
                    .put("first", first.toString())
                    .put("last", last.toString())
                    .put("reason", reason)
                    .put("kind", kind)
                    .put("pattern", pattern)
                    .put("example", example);
        }
    }

    private final Map<String, Group> groups = new HashMap<>();

    public Group add(PoisonMessage message) {
        Failure why = message.failure();
        Instant time = message.time();
        return groups.compute(
                why.group(),
                (name, known) -> known != null
                        ? known.plus(time)
                        : new Group(name, why.reason(), why.kind(), why.pattern(), 1, time, time, message.id()));
    }

    /** The largest first. */
    public List<Group> groups() {
        return groups.values().stream()
                .sorted(Comparator.comparingLong(Group::count).reversed().thenComparing(Group::name))
                .toList();
    }
}
