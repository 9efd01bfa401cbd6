package dev.quayhand.cli;

import picocli.CommandLine.Option;

/** Whether a result is for a person or a program. */
final class FormatOption {
    enum Format {
        TABLE,
        JSON
    }

    @Option(names = "--format", paramLabel = "table|json", description = "json writes one object per line.")
    Format format = Format.TABLE;

    boolean isJson() {
        return format == Format.JSON;
    }
}
