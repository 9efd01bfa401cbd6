package dev.quayhand.cli;

import dev.quayhand.cli.poison.Filter;
import dev.quayhand.cli.poison.Report;
import dev.quayhand.cli.poison.Summary;
import dev.quayhand.cli.text.Table;
import dev.quayhand.cli.text.Words;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "summary", description = "Groups poison messages by cause. Start here.", footer = """

                Examples:
                  quayhand poison summary orders
                  quayhand poison summary events/subscriptions/billing --since 1d""")
final class SummaryCommand extends PoisonCommand {
    @Mixin
    final FormatOption format = new FormatOption();

    @Override
    public Integer call() {
        var summary = new Summary();
        Report report = read(filters.filter().orElse(Filter.ALL), summary::add);
        try (var table = new Table(terminal(), "GROUP", "COUNT", "FIRST", "LAST", "CAUSE")) {
            for (Summary.Group group : summary.groups()) {
                if (format.isJson()) {
                    terminal().print(group.json().toString());
                } else {
                    table.add(
                            group.name(),
                            Words.number(group.count()),
                            Words.time(group.first()),
                            Words.time(group.last()),
                            group.kind() + (group.pattern().isEmpty() ? "" : ": " + group.pattern()));
                }
            }
        }
        return conclude(report);
    }
}
