package dev.quayhand.cli;

import dev.quayhand.cli.poison.Filter;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "list", description = "Lists poison messages with their causes, however many there are.", footer = """

                Examples:
                  quayhand poison list orders --since 2h
                  quayhand poison list orders --text 10442 --format json | jq .cause""")
final class ListCommand extends PoisonCommand {
    @Mixin
    final FormatOption format = new FormatOption();

    @Override
    public Integer call() {
        return conclude(list(filters.filter().orElse(Filter.ALL), format));
    }
}
