package dev.quayhand.autoscaler.simulator.cli;

import dev.quayhand.autoscaler.policy.Durations;
import java.time.Duration;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads an option's duration as a policy's is read. */
final class DurationConverter implements ITypeConverter<Duration> {
    private static final Duration LONGEST = Duration.ofDays(60);

    @Override
    public Duration convert(String text) {
        return Durations.parse(text)
                .filter(duration -> duration.compareTo(LONGEST) <= 0)
                .orElseThrow(() -> new TypeConversionException(
                        "'" + text + "' is not a duration of up to 60d. Write it like 500ms, 30s or 2m."));
    }
}
