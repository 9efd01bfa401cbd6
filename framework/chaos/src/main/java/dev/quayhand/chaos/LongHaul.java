package dev.quayhand.chaos;

import dev.quayhand.chaos.ChaosWorker.Question;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** One worker in a small heap, behind a backlog that is kept full. Its live heap is taken after full collections. */
record LongHaul(int messages, int backlog) implements Scenario {
    private static final int SAMPLES = 40;

    /** Unless told to compact every time, this collector counts some garbage as live in three collections of four. */
    private static final List<String> JVM =
            List.of("-Xmx128m", "-XX:+ExitOnOutOfMemoryError", "-XX:+UseSerialGC", "-XX:MarkSweepAlwaysCompactCount=1");

    /** What is in flight varies a little. Over ten million messages, one byte kept for each exceeds this. */
    private static final long MOST_GROWTH = 4 << 20;

    @Override
    public void play(Stage stage) {
        stage.createQueues(List.of(Lane.SINGLE), Duration.ofSeconds(30));
        WorkerProcess worker = stage.startWorker(Map.of(), JVM, stage.service.port());
        List<Long> heaps = new ArrayList<>();
        for (int sample = 1; sample <= SAMPLES; sample++) {
            long mark = (long) messages * sample / SAMPLES;
            int wanted = (int) Math.min(messages, mark + backlog);
            stage.send(Lane.SINGLE, wanted - stage.ledger.sent(), id -> Job.healthy(id, 0));
            stage.await("more messages to complete", () -> stage.ledger.completed() >= mark);
            heaps.add(worker.ask(Question.LIVE_HEAP, stage));
            stage.say("live heap " + megabytes(heaps.getLast()) + ", backlog "
                    + Report.count(stage.service.remaining(Lane.SINGLE)));
        }
        long early = Collections.max(heaps.subList(0, SAMPLES / 4));
        long late = Collections.max(heaps.subList(SAMPLES * 3 / 4, SAMPLES));
        stage.report.figure("most live heap, first quarter", megabytes(early));
        stage.report.figure("most live heap, last quarter", megabytes(late));
        if (late - early > MOST_GROWTH) {
            stage.report.violation("the live heap grew by " + megabytes(late - early));
        }
    }

    private static String megabytes(long bytes) {
        return String.format(Locale.ROOT, "%.1f MB", bytes / (double) (1 << 20));
    }
}
