package dev.quayhand.benchmark.quayhand;

import dev.quayhand.Queues;
import dev.quayhand.Sender;
import dev.quayhand.Settings;
import dev.quayhand.benchmark.work.Job;
import dev.quayhand.benchmark.work.Tuning;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Prints how many seconds one {@code sendAll} takes in a fresh JVM. */
public final class BulkSend {
    private BulkSend() {}

    public static void main(String[] arguments) {
        String padding = "x".repeat(Tuning.number("padding"));
        List<Job> jobs = IntStream.range(0, Tuning.number("messages"))
                .mapToObj(id -> new Job(id, 0, 0, false, padding))
                .toList();
        try (Queues queues = Queues.connect(Settings.of(Map.of("connection", Tuning.connection())))) {
            Sender<Job> sender = queues.sender(Tuning.QUEUE, Job.class);
            long start = System.nanoTime();
            sender.sendAll(jobs);
            System.out.println((System.nanoTime() - start) / 1e9);
        }
        System.exit(0);
    }
}
