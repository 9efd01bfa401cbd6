package dev.quayhand.autoscaler.simulator.cli;

import dev.quayhand.autoscaler.policy.Durations;
import dev.quayhand.autoscaler.simulator.Result;
import dev.quayhand.autoscaler.simulator.Result.Point;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** One quantity over time, for each autoscaler, as SVG. */
final class Chart {
    private static final int WIDTH = 1000;
    private static final int LEFT = 64;
    private static final int RIGHT = WIDTH - 20;
    private static final int TOP = 12;
    private static final int BOTTOM = 190;
    private static final double[] TIME_STEPS = {
        5, 15, 60, 300, 600, 1800, 3600, 10_800, 21_600, 86_400, 604_800, 5_184_000
    };

    private final String title;
    private final Map<String, Result> results;
    private final ToDoubleFunction<Point> value;
    private final double limit;
    private final double end;
    private final double step;
    private final double ceiling;

    /** A {@code limit} above zero is drawn as a dashed line. */
    Chart(String title, Map<String, Result> results, ToDoubleFunction<Point> value, double limit) {
        this.title = title;
        this.results = results;
        this.value = value;
        this.limit = limit;
        List<Point> points = results.values().stream()
                .flatMap(result -> result.timeline().stream())
                .toList();
        end = Math.max(1, points.stream().mapToDouble(Point::second).max().orElse(0));
        double highest = Math.max(
                Math.max(1, limit * 1.1),
                points.stream().mapToDouble(value).max().orElse(0));
        double decade = Math.max(1, Math.pow(10, Math.floor(Math.log10(highest / 5))));
        step = decade * (highest <= 5 * decade ? 1 : highest <= 10 * decade ? 2 : highest <= 25 * decade ? 5 : 10);
        ceiling = Math.ceil(highest / step) * step;
    }

    String html() {
        StringBuilder keys = new StringBuilder();
        StringBuilder lines = new StringBuilder();
        int index = 0;
        for (Map.Entry<String, Result> entry : results.entrySet()) {
            keys.append("<span class=\"key s" + index + "\">" + entry.getKey() + "</span>");
            // The first result is drawn last, on top.
            lines.insert(0, series(index++, entry.getValue().timeline()));
        }
        if (limit > 0) {
            lines.append(rule("limit", limit)).append(label(RIGHT, y(limit) - 5, "end", "target"));
        }
        return "<h2>" + title + " " + keys + "</h2><div class=\"scroll\"><svg role=\"img\" aria-label=\"" + title
                + " over time\" viewBox=\"0 0 " + WIDTH + " " + (BOTTOM + 26) + "\">" + axes() + lines
                + "</svg></div>\n";
    }

    private String axes() {
        StringBuilder svg = new StringBuilder();
        for (double tick = 0; tick <= ceiling; tick += step) {
            svg.append(rule("grid", tick)).append(label(LEFT - 8, y(tick) + 4, "end", Figures.whole(tick)));
        }
        double timeStep = Arrays.stream(TIME_STEPS)
                .filter(each -> end / each <= 12)
                .findFirst()
                .orElse(end);
        for (double second = 0; second <= end; second += timeStep) {
            String text =
                    timeStep >= 86_400 ? (int) (second / 86_400) + "d" : Durations.format(Durations.ofSeconds(second));
            svg.append(label(x(second), BOTTOM + 18, "middle", second == 0 ? "0" : text.equals("60s") ? "1m" : text));
        }
        return svg.toString();
    }

    private String series(int index, List<Point> points) {
        StringBuilder path = new StringBuilder("M" + LEFT + " " + BOTTOM);
        for (Point point : points) {
            path.append(String.format(Locale.ROOT, "H%.1fV%.1f", x(point.second()), y(value.applyAsDouble(point))));
        }
        return "<g class=\"s" + index + "\"><path class=\"area\" d=\"" + path + "V" + BOTTOM
                + "Z\"/><path class=\"line\" d=\"" + path + "\"/></g>";
    }

    private String rule(String style, double at) {
        return String.format(Locale.ROOT, "<path class=\"%s\" d=\"M%d %.1fH%d\"/>", style, LEFT, y(at), RIGHT);
    }

    private static String label(double x, double y, String anchor, String text) {
        return String.format(
                Locale.ROOT, "<text x=\"%.1f\" y=\"%.1f\" text-anchor=\"%s\">%s</text>", x, y, anchor, text);
    }

    private double x(double second) {
        return LEFT + (RIGHT - LEFT) * second / end;
    }

    private double y(double amount) {
        return BOTTOM - (BOTTOM - TOP) * amount / ceiling;
    }
}
