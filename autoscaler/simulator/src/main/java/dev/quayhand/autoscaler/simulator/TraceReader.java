package dev.quayhand.autoscaler.simulator;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a CSV file with a time and a count in each row, or with one row for each message.
 *
 * @param countColumn the heading of the counts, or {@code none}; null finds it by name
 * @param dateOrder how to read 01/02/2024; null leaves it to the file, and refuses a file that does not show it
 */
public record TraceReader(
        @Nullable String countColumn, @Nullable DateOrder dateOrder) {
    public static final TraceReader AUTOMATIC = new TraceReader(null, null);

    /** Totals and comments, but not a spreadsheet's errors such as #REF!. */
    private static final Pattern SUMMARY = Pattern.compile("(?i:(grand |sub)?totals?:?|sum)|#(?![A-Z/0#]+[!?]?$).*");

    /** The order of day and month in a date that ends with the year. */
    public enum DateOrder {
        DMY,
        MDY
    }

    public Trace read(Path file) {
        try {
            char delimiter = delimiter(file);
            return dateOrder == null ? readInEitherOrder(file, delimiter) : read(file, new Cells(delimiter, dateOrder));
        } catch (NoSuchFileException e) {
            throw new InputException(file + ": there is no such file.", e);
        } catch (IOException | UncheckedIOException e) {
            throw new InputException(file + " cannot be read as CSV: " + e.getMessage(), e);
        }
    }

    private Trace readInEitherOrder(Path file, char delimiter) throws IOException {
        Cells monthFirst = new Cells(delimiter, DateOrder.MDY);
        Cells dayFirst = new Cells(delimiter, DateOrder.DMY);
        Trace trace;
        try {
            trace = read(file, monthFirst);
        } catch (InputException e) {
            if (monthFirst.orderedDate() == null) {
                throw e;
            }
            return read(file, dayFirst);
        }
        if (monthFirst.orderedDate() == null || monthFirst.provedOrder()) {
            return trace;
        }
        throw new InputException(file + ": '" + monthFirst.orderedDate()
                + "' may have the day or the month first. Pass --date-order dmy or --date-order mdy.");
    }

    private Trace read(Path file, Cells cells) throws IOException {
        CSVFormat format = CSVFormat.DEFAULT
                .builder()
                .setDelimiter(cells.delimiter())
                .setIgnoreSurroundingSpaces(true)
                .get();
        TraceRows rows = new TraceRows();
        List<String> header = List.of();
        TraceColumns columns = null;
        try (CSVParser parser = format.parse(open(file))) {
            for (CSVRecord record : parser) {
                List<String> row = record.stream().map(Cells::clean).toList();
                if (row.stream().allMatch(String::isEmpty)
                        || row.equals(header)
                        || SUMMARY.matcher(row.getFirst()).matches()) {
                    continue;
                }
                try {
                    columns = columns == null ? TraceColumns.find(header, row, countColumn) : columns;
                    if (columns == null) {
                        // Titles give way to the headings, but a row of units under them does not replace them.
                        header = TraceColumns.namesTimeAndCount(header) ? header : row;
                    } else {
                        rows.add(columns.second(row, cells), columns.count(row, cells));
                    }
                } catch (InputException e) {
                    throw new InputException(file + ":" + parser.getCurrentLineNumber() + ": " + e.getMessage(), e);
                }
            }
        }
        if (columns == null) {
            throw new InputException(
                    file + " has no row with a time. Write the header second,arrivals and a row for each"
                            + " second, or one timestamp in each row.");
        }
        if (columns.mayHideCounts() && rows.evenlySpaced()) {
            throw new InputException(file + ": no heading says which column counts the messages. Pass --count-column"
                    + " with one of " + header + ", or with none if each row is one message.");
        }
        return rows.toTrace(columns.counted());
    }

    /** Spreadsheets separate cells according to the locale, and some write titles above the table. */
    private static char delimiter(Path file) throws IOException {
        try (BufferedReader reader = open(file)) {
            List<String> lines =
                    reader.lines().filter(line -> !line.isBlank()).limit(100).toList();
            for (char candidate : new char[] {'\t', ';', '|'}) {
                if (2
                                * lines.stream()
                                        .filter(line -> line.indexOf(candidate) >= 0)
                                        .count()
                        > lines.size()) {
                    return candidate;
                }
            }
            return ',';
        }
    }

    private static BufferedReader open(Path file) throws IOException {
        BOMInputStream bytes = BOMInputStream.builder()
                .setInputStream(Files.newInputStream(file))
                .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                .get();
        return new BufferedReader(new InputStreamReader(
                bytes, Charset.forName(bytes.hasBOM() ? bytes.getBOMCharsetName() : UTF_8.name())));
    }
}
