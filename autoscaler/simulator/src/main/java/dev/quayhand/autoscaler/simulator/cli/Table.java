package dev.quayhand.autoscaler.simulator.cli;

import static java.util.stream.Collectors.joining;
import static org.apache.commons.text.StringEscapeUtils.escapeHtml4;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;

/** Rows of text, each with a label first and figures after it. */
final class Table {
    private final List<List<String>> rows = new ArrayList<>();

    Table(String... headings) {
        add(headings);
    }

    void add(String... cells) {
        rows.add(List.of(cells));
    }

    void print(PrintWriter out) {
        int[] widths = new int[rows.getFirst().size()];
        for (List<String> row : rows) {
            for (int i = 0; i < widths.length; i++) {
                widths[i] = Math.max(widths[i], row.get(i).length());
            }
        }
        for (List<String> row : rows) {
            StringBuilder line = new StringBuilder();
            for (int i = 0; i < widths.length; i++) {
                String padding = " ".repeat(widths[i] - row.get(i).length());
                line.append(i == 0 ? row.get(i) + padding : "  " + padding + row.get(i));
            }
            out.println(line.toString().stripTrailing());
        }
    }

    String html() {
        return "<table><thead>" + html(rows.getFirst(), "th") + "</thead><tbody>"
                + rows.stream().skip(1).map(row -> html(row, "td")).collect(joining()) + "</tbody></table>";
    }

    private static String html(List<String> row, String tag) {
        return "<tr><th>" + escapeHtml4(row.getFirst()) + "</th>"
                + row.stream()
                        .skip(1)
                        .map(cell -> "<" + tag + ">" + escapeHtml4(cell) + "</" + tag + ">")
                        .collect(joining())
                + "</tr>";
    }
}
