package dev.quayhand.autoscaler.controller.workers;

import com.codahale.metrics.Counter;
import com.codahale.metrics.MetricRegistry;
import dev.quayhand.autoscaler.policy.WorkerReport;
import io.fabric8.kubernetes.api.model.Pod;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.json.JsonMapper;

/**
 * Asks Pods for {@code /scaling/v1}. A Pod is somebody else's code, so it gets no credential, cannot redirect, and has
 * a limit on the size and the time of its answer.
 */
public final class WorkerScraper implements AutoCloseable {
    /** Room for about a thousand handlers. */
    static final int MAX_BYTES = 256 * 1024;

    private static final Logger log = LoggerFactory.getLogger(WorkerScraper.class);

    private final HttpClient http;
    private final Duration deadline;
    private final ExecutorService executor;
    private final Counter unanswered;

    /** Scrapes on {@code executor}, which must not run out of threads. */
    public WorkerScraper(Duration deadline, ExecutorService executor, MetricRegistry metrics) {
        this.deadline = deadline;
        this.executor = executor;
        unanswered = metrics.counter("quayhand_autoscaler_scrapes_unanswered");
        http = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .followRedirects(HttpClient.Redirect.NEVER)
                .proxy(HttpClient.Builder.NO_PROXY)
                .connectTimeout(deadline)
                .executor(executor)
                .build();
    }

    /** Asks every Pod at once, terminating ones included, as they still finish messages. */
    public List<PodReport> scrape(List<Pod> pods, int port) throws InterruptedException {
        List<Callable<Optional<WorkerReport>>> calls = pods.stream()
                .<Callable<Optional<WorkerReport>>>map(pod -> () -> fetch(new PodState(pod), port))
                .toList();
        List<Future<Optional<WorkerReport>>> answers =
                executor.invokeAll(calls, deadline.toMillis(), TimeUnit.MILLISECONDS);
        return IntStream.range(0, pods.size())
                .mapToObj(i -> toReport(pods.get(i), answers.get(i)))
                .toList();
    }

    @Override
    public void close() {
        http.shutdownNow();
    }

    private PodReport toReport(Pod pod, Future<Optional<WorkerReport>> answer) {
        if (answer.state() == Future.State.SUCCESS) {
            return new PodReport(pod, answer.resultNow().orElse(null));
        }
        unanswered.inc();
        log.debug(
                "No report from {}/{}: {}",
                pod.getMetadata().getNamespace(),
                pod.getMetadata().getName(),
                answer.isCancelled()
                        ? "too slow"
                        : answer.exceptionNow().getClass().getSimpleName());
        return new PodReport(pod, null);
    }

    private Optional<WorkerReport> fetch(PodState pod, int port)
            throws IOException, InterruptedException, URISyntaxException {
        Optional<String> address = pod.address();
        if (address.isEmpty()) {
            return Optional.empty();
        }
        URI uri = new URI("http", null, address.get(), port, "/scaling/v1", null, null);
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        HttpResponse<Void> response = http.send(
                HttpRequest.newBuilder(uri).build(),
                HttpResponse.BodyHandlers.ofByteArrayConsumer(chunk -> chunk.ifPresent(bytes -> append(body, bytes))));
        if (response.statusCode() != 200) {
            throw new IOException("HTTP " + response.statusCode());
        }
        return Optional.of(JsonMapper.shared().readValue(body.toByteArray(), WorkerReport.class));
    }

    private static void append(ByteArrayOutputStream body, byte[] bytes) {
        if (body.size() + bytes.length > MAX_BYTES) {
            throw new IllegalStateException("The answer is larger than " + MAX_BYTES + " bytes");
        }
        body.writeBytes(bytes);
    }
}
