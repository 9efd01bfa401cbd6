package dev.quayhand.autoscaler.policy;

import java.time.Duration;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Durations as Kubernetes users write them: {@code 500ms}, {@code 1.5s}, {@code 1m30s}, {@code 2h} or {@code 1d}. */
public final class Durations {
    private static final String TERM = "([0-9]{1,9}(\\.[0-9]{1,9})?)(ms|s|m|h|d)";
    static final String PATTERN = "^(" + TERM + "){1,5}$";

    private static final Pattern ONE_TERM = Pattern.compile(TERM);
    private static final Pattern WHOLE = Pattern.compile(PATTERN);

    private Durations() {}

    /** The duration to the millisecond, or nothing if the text is not one. */
    public static Optional<Duration> parse(String text) {
        if (!WHOLE.matcher(text).matches()) {
            return Optional.empty();
        }
        double millis = 0;
        for (Matcher term = ONE_TERM.matcher(text); term.find(); ) {
            int unit = switch (term.group(3)) {
                case "ms" -> 1;
                case "s" -> 1_000;
                case "m" -> 60_000;
                case "h" -> 3_600_000;
                default -> 86_400_000;
            };
            millis += Double.parseDouble(term.group(1)) * unit;
        }
        return Optional.of(Duration.ofMillis(Math.round(millis)));
    }

    /** The text that {@link #parse} reads back, in the largest unit that leaves a whole number. */
    public static String format(Duration duration) {
        long millis = duration.toMillis();
        if (millis % 1_000 != 0) {
            return millis + "ms";
        }
        if (millis % 60_000 != 0 || millis <= 60_000) {
            return millis / 1_000 + "s";
        }
        return millis % 3_600_000 == 0 ? millis / 3_600_000 + "h" : millis / 60_000 + "m";
    }

    public static double seconds(Duration duration) {
        return duration.toMillis() / 1000.0;
    }

    public static Duration ofSeconds(double seconds) {
        return Duration.ofMillis(Math.round(seconds * 1000));
    }
}
