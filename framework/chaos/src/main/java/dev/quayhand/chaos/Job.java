package dev.quayhand.chaos;

import java.util.Comparator;

/**
 * A message that tells its handler how to behave.
 *
 * @param id counts up in the order of sending
 * @param millis how long the work takes
 */
record Job(int id, Kind kind, int millis) {
    static final Comparator<Job> BY_LENGTH = Comparator.comparingInt(Job::millis);

    enum Kind {
        HEALTHY,
        /** Fails its first attempt. */
        FLAKY,
        /** Keeps a core busy instead of sleeping. */
        SPINNING,
        FAILING,
        UNDECODABLE,
        /** Halts the JVM. */
        HALTING
    }

    static Job healthy(int id, int millis) {
        return new Job(id, Kind.HEALTHY, millis);
    }

    /** Whether it belongs in the poison queue. */
    boolean isBad() {
        return kind == Kind.FAILING || kind == Kind.UNDECODABLE || kind == Kind.HALTING;
    }

    String text() {
        String unfinished = "{\"id\":" + id + ",\"kind\":\"" + kind + "\",\"millis\":" + millis;
        return kind == Kind.UNDECODABLE ? unfinished : unfinished + "}";
    }
}
