package dev.quayhand.samples.demo;

import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** A message of the demo. */
record Task(int id, Kind kind) {
    enum Kind {
        ORDINARY,
        /** Takes longer than its lease. */
        SLOW,
        /** Succeeds on its last attempt. */
        FLAKY,
        /** Never succeeds. */
        BAD
    }

    static List<Task> all() {
        return IntStream.rangeClosed(1, 300)
                .mapToObj(id -> new Task(
                        id,
                        switch (id) {
                            case 10 -> Kind.SLOW;
                            case 20 -> Kind.FLAKY;
                            case 60 -> Kind.BAD;
                            default -> Kind.ORDINARY;
                        }))
                .toList();
    }

    @Override
    public String toString() {
        return kind.name().toLowerCase(Locale.ROOT) + " task " + id;
    }
}
