package dev.quayhand.cli;

import dev.quayhand.cli.poison.Filter;
import dev.quayhand.cli.work.UsageException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that choose poison messages. A message must fit all that are given. */
final class FilterOptions {
    @Option(
            names = "--id",
            paramLabel = "ID",
            arity = "1..*",
            split = ",",
            converter = Converters.NotBlank.class,
            description = "Ids as 'poison list' shows them. Separate them with spaces or commas.")
    List<String> ids = new ArrayList<>();

    @Option(
            names = "--message-id",
            paramLabel = "ID",
            converter = Converters.NotBlank.class,
            description = "The id that a message had in its queue, as the worker logged it.")
    @Nullable
    String messageId;

    @Option(
            names = "--cause",
            paramLabel = "GROUP|TEXT",
            converter = Converters.NotBlank.class,
            description = "A group from 'poison summary', or text in the reason, exception or description.")
    @Nullable
    String cause;

    @Option(
            names = "--text",
            paramLabel = "TEXT",
            converter = Converters.NotBlank.class,
            description = "Text in the body, even inside base64, or in a header or property.")
    @Nullable
    String text;

    @Option(
            names = "--since",
            paramLabel = "TIME",
            converter = Converters.Time.class,
            description = "Poisoned then or later: an age (2h) or a time (2026-03-01T02:30Z).")
    @Nullable
    Instant since;

    @Option(
            names = "--until",
            paramLabel = "TIME",
            converter = Converters.Time.class,
            description = "Poisoned then or earlier.")
    @Nullable
    Instant until;

    @Option(
            names = {"-n", "--limit"},
            paramLabel = "N",
            converter = Converters.Count.class,
            description = "Stop after this many.")
    @Nullable
    Integer limit;

    /** Empty if no option is given. */
    Optional<Filter> filter() {
        if (since != null && until != null && since.isAfter(until)) {
            throw new UsageException("--since is later than --until, so nothing could match.");
        }
        var parts = new ArrayList<Filter>();
        if (!ids.isEmpty()) {
            parts.add(Filter.ids(Set.copyOf(ids)));
        }
        if (since != null || until != null) {
            parts.add(Filter.between(since, until));
        }
        Optional.ofNullable(messageId).map(Filter::messageId).ifPresent(parts::add);
        Optional.ofNullable(cause).map(Filter::cause).ifPresent(parts::add);
        Optional.ofNullable(text).map(Filter::text).ifPresent(parts::add);
        Optional.ofNullable(limit).map(Filter.ALL::limit).ifPresent(parts::add);
        return parts.stream().reduce(Filter::and);
    }

    /** For a command that changes things, which must never take everything by default. */
    Filter required(boolean all) {
        Optional<Filter> filter = filter();
        if (all == filter.isPresent()) {
            throw new UsageException(
                    all
                            ? "Give --all or filters, not both."
                            : "Say which messages: --all, or --id, --message-id, --cause, --text, --since, --until "
                                    + "or --limit.");
        }
        return filter.orElse(Filter.ALL);
    }
}
