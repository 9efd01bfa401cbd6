package dev.quayhand.benchmark.kit;

import dev.quayhand.benchmark.quayhand.Main;
import dev.quayhand.benchmark.work.Job;
import dev.quayhand.benchmark.work.Tuning;
import dev.quayhand.testing.TestWorker;
import java.util.stream.IntStream;

/** Prints the milliseconds that a JVM's first test takes, a later one, and one with 10,000 messages. */
public final class TestKit {
    private TestKit() {}

    public static void main(String[] arguments) {
        System.out.println(test(1));
        System.out.println(
                IntStream.range(0, 100).mapToDouble(i -> test(1)).average().orElseThrow());
        System.out.println(test(10_000));
    }

    private static double test(int messages) {
        long start = System.nanoTime();
        try (TestWorker worker = TestWorker.of(new Main.Records())) {
            for (int id = 0; id < messages; id++) {
                worker.send(Tuning.QUEUE, new Job(id, 0, 0, false, ""));
            }
            worker.runUntilIdle();
            if (worker.completed(Tuning.QUEUE) != messages) {
                throw new IllegalStateException("The test kit left messages unhandled");
            }
        }
        return (System.nanoTime() - start) / 1e6;
    }
}
