package dev.quayhand.benchmark.harness;

import java.io.IOException;

/** Automatic concurrency from the 25th to the 30th second of each load, against fixed settings. */
final class AutoConcurrency {
    private AutoConcurrency() {}

    static void run(Bench bench, Contender contender) throws IOException, InterruptedException {
        try (Trial trial = bench.start(contender)) {
            measure(bench, trial, "I/O-bound, 200 ms", Load.taking(200));
        }
        try (Trial trial = bench.start(contender)) {
            measure(bench, trial, "50 ms dependency that slows past 40 calls", Load.slowingPast(40, 50));
            measure(bench, trial, "Then it slows past 100 calls", Load.slowingPast(100, 50));
            measure(bench, trial, "Then it slows past 40 calls again", Load.slowingPast(40, 50));
        }
    }

    private static void measure(Bench bench, Trial trial, String row, Load load)
            throws IOException, InterruptedException {
        boolean searches = trial.contender.tuning().containsKey("auto");
        Window window = searches ? trial.saturate(load, 25, 5) : trial.saturate(load, 5, 3);
        bench.results().more(row + ", msg/s", trial.contender, window.rate());
    }
}
