package dev.quayhand.chaos;

import dev.quayhand.chaos.ChaosWorker.Question;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** Twice as many spinning handlers as cores, each for several leases, while the health endpoints are probed. */
record BusyCores(Duration lease, Duration jobLength) implements Scenario {
    /** The time that Kubernetes gives a probe by default. */
    private static final Duration TARGET = Duration.ofSeconds(1);

    @Override
    public void play(Stage stage) {
        int jobs = 2 * Runtime.getRuntime().availableProcessors();
        stage.createQueues(List.of(Lane.SINGLE), lease);
        stage.send(Lane.SINGLE, 1, id -> Job.healthy(id, 0));
        WorkerProcess worker = stage.startWorker(Map.of(
                "QUAYHAND_HOST", "127.0.0.1",
                "QUAYHAND_PORT", "0",
                "QUAYHAND_DEFAULTS_CONCURRENCY", Integer.toString(jobs + 1)));
        stage.await("the worker to start", stage::isEmpty);
        URI health = URI.create("http://127.0.0.1:" + worker.ask(Question.PORT, stage) + "/health/");

        List<Duration> answers = new ArrayList<>();
        int failures = 0;
        try (HttpClient http = HttpClient.newHttpClient()) {
            // The first request mostly measures this side's start-up.
            isUp(http, health.resolve("live"));
            stage.send(Lane.SINGLE, jobs, id -> new Job(id, Job.Kind.SPINNING, (int) jobLength.toMillis()));
            stage.await("the handlers to start", () -> stage.ledger.started() > 0);
            stage.say(jobs + " handlers of " + jobLength.toSeconds() + " s each");
            do {
                long from = System.nanoTime();
                failures += isUp(http, health.resolve(answers.size() % 2 == 0 ? "live" : "ready")) ? 0 : 1;
                answers.add(Stage.since(from));
                stage.pause(Duration.ofMillis(200));
            } while (!stage.isEmpty() && stage.service.delivered(Lane.SINGLE) <= stage.ledger.sent());
        }
        stage.report.figure("health probes", answers.size());
        stage.report.requireZero("failed probes", failures);
        stage.report.target("slowest probe", Collections.max(answers), TARGET);
        stage.report.requireZero("leases lost", worker.ask(Question.LEASES_LOST, stage));
        stage.report.requireZero("redeliveries", stage.service.delivered(Lane.SINGLE) - stage.ledger.sent());
        if (!stage.isEmpty()) {
            throw new Abandoned("a message was delivered again while its handler ran");
        }
    }

    private boolean isUp(HttpClient http, URI probe) {
        try {
            // One that waited for a handler to end would take longer than this.
            HttpRequest request = HttpRequest.newBuilder(probe).timeout(lease).build();
            return http.send(request, BodyHandlers.discarding()).statusCode() == 200;
        } catch (IOException e) {
            return false;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }
}
