package dev.quayhand.benchmark.harness;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Collects the samples, and prints them as a Markdown table. */
final class Results {
    private record Row(String title, boolean moreIsBetter) {}

    private final Map<Row, Map<Contender, List<Double>>> samples = new LinkedHashMap<>();

    /** Records a figure of which more is better. */
    void more(String row, Contender contender, double value) {
        report(new Row(row, true), contender, value);
    }

    /** Records a figure of which less is better. */
    void less(String row, Contender contender, double value) {
        report(new Row(row, false), contender, value);
    }

    /** A peer's line says how many times better the row's first Quayhand is; below 1, the peer wins. */
    synchronized String table() {
        var table = new StringBuilder(
                "| Row | Contender | Median | Range | Runs | Quayhand's lead |\n|---|---|--:|--:|--:|--:|\n");
        samples.forEach((row, contenders) -> {
            String title = row.title();
            for (Map.Entry<Contender, List<Double>> entry : contenders.entrySet()) {
                List<Double> values = entry.getValue();
                table.append("| %s | `%s` | %s | %s | %s | %s |\n"
                        .formatted(
                                title,
                                entry.getKey().name(),
                                rounded(median(values)),
                                values.size() == 1
                                        ? ""
                                        : rounded(Collections.min(values)) + " to " + rounded(Collections.max(values)),
                                values.size(),
                                entry.getKey().isQuayhand() ? "" : lead(row, contenders, median(values))));
                title = "";
            }
        });
        return table.toString();
    }

    /** Every sample as a line of tab-separated text. */
    synchronized List<String> lines() {
        List<String> lines = new ArrayList<>();
        samples.forEach((row, contenders) -> contenders.forEach((contender, values) -> values.forEach(
                value -> lines.add(row.title() + "\t" + row.moreIsBetter() + "\t" + contender.name() + "\t" + value))));
        return lines;
    }

    /** Takes back one of {@link #lines}. */
    void restore(String line) {
        String[] fields = line.split("\t", -1);
        add(
                new Row(fields[0], Boolean.parseBoolean(fields[1])),
                Contender.of(fields[2]),
                Double.parseDouble(fields[3]));
    }

    static double median(List<Double> values) {
        List<Double> sorted = values.stream().sorted().toList();
        return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
    }

    private void report(Row row, Contender contender, double value) {
        System.err.println("  " + contender.name() + "  " + row.title() + ": " + rounded(value));
        add(row, contender, value);
    }

    private synchronized void add(Row row, Contender contender, double value) {
        samples.computeIfAbsent(row, any -> new LinkedHashMap<>())
                .computeIfAbsent(contender, any -> new ArrayList<>())
                .add(value);
    }

    private static String lead(Row row, Map<Contender, List<Double>> contenders, double peer) {
        return contenders.entrySet().stream()
                .filter(entry -> entry.getKey().isQuayhand())
                .findFirst()
                .map(entry -> median(entry.getValue()))
                .map(ours -> String.format(Locale.ROOT, "%.2fx", row.moreIsBetter() ? ours / peer : peer / ours))
                .orElse("");
    }

    private static String rounded(double value) {
        return Double.isFinite(value)
                ? BigDecimal.valueOf(value).round(new MathContext(3)).toPlainString()
                : Double.toString(value);
    }
}
