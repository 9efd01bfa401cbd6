package dev.quayhand.chaos;

import java.time.Duration;
import java.util.Map;
import java.util.function.BooleanSupplier;

/** A deployment of two workers, replaced one at a time while the queues never run dry. Nothing may run twice. */
record RollingRestarts(int restarts) implements Scenario {
    private static final int BACKLOG = 1000;
    private static final int JOB_MILLIS = 200;

    @Override
    public void play(Stage stage) {
        stage.createQueues(stage.service.lanes(), Duration.ofSeconds(30));
        WorkerProcess first = stage.startWorker(Map.of());
        WorkerProcess second = stage.startWorker(Map.of());
        underLoad(stage, "both workers to start", () -> stage.hasWorked(first) && stage.hasWorked(second));
        for (int i = 0; i < restarts; i++) {
            WorkerProcess old = stage.serving().getFirst();
            WorkerProcess successor = stage.startWorker(Map.of());
            underLoad(stage, successor + " to start", () -> stage.hasWorked(successor));
            old.terminate();
            Duration drain = underLoad(stage, old + " to drain", old::hasEnded);
            stage.say(successor + " replaced " + old + ", which drained in " + Report.seconds(drain));
        }
        stage.report.figure("restarts", restarts);
    }

    private static Duration underLoad(Stage stage, String what, BooleanSupplier condition) {
        return stage.await(what, () -> {
            stage.keepBacklog(BACKLOG, JOB_MILLIS);
            return condition.getAsBoolean();
        });
    }
}
