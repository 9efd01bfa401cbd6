package dev.quayhand.benchmark.work;

import java.util.Arrays;

/**
 * What a contender's handlers have done since it started.
 *
 * @param handled messages, repeats included
 * @param distinct different messages
 * @param busyNanos time spent in handlers, running ones included
 * @param peak the most invocations that ran at once
 * @param firstAt when the first message was handled, in epoch milliseconds
 * @param lastAt the same for the latest message
 */
public record Tally(long handled, long distinct, long busyNanos, long peak, long firstAt, long lastAt) {
    /** Marks the lines of standard output that are answers, since some contenders log there. */
    public static final String PREFIX = "tally ";

    public static Tally parse(String line) {
        long[] values = Arrays.stream(line.substring(PREFIX.length()).split(" "))
                .mapToLong(Long::parseLong)
                .toArray();
        return new Tally(values[0], values[1], values[2], values[3], values[4], values[5]);
    }

    String line() {
        return PREFIX + handled + " " + distinct + " " + busyNanos + " " + peak + " " + firstAt + " " + lastAt;
    }
}
