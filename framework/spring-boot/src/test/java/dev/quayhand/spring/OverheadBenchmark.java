package dev.quayhand.spring;

import static org.awaitility.Awaitility.await;

import dev.quayhand.Interceptor;
import dev.quayhand.QueueHandler;
import dev.quayhand.Settings;
import dev.quayhand.Worker;
import dev.quayhand.fixtures.process.ChildJvm;
import dev.quayhand.fixtures.storage.QueueServer;
import dev.quayhand.opentelemetry.Tracing;
import io.opentelemetry.api.OpenTelemetry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;

/**
 * What the starter and idle interceptors cost. Each kind of worker has a JVM and a queue of its own, and they take turns
 * at short bursts, so that a change in the machine's load hits all alike. The handler is empty and the server answers at
 * once, which is the worst case for any overhead.
 */
final class OverheadBenchmark {
    private static final int WARM_UP = 200_000;
    private static final int BURST = 20_000;
    private static final int ROUNDS = 21;

    private enum Kind {
        PLAIN,
        /** The same again: its difference from the first is the noise. */
        CONTROL,
        INTERCEPTORS,
        SPRING;

        String queue() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    private OverheadBenchmark() {}

    public static void main(String[] args) throws IOException {
        Path log = Files.createTempFile("overhead", ".log");
        List<ChildJvm> workers = new ArrayList<>();
        Map<Kind, List<Double>> rates = new EnumMap<>(Kind.class);
        try (QueueServer server = QueueServer.start()) {
            for (Kind kind : Kind.values()) {
                Map<String, String> environment = Map.of(
                        "KIND", kind.name(),
                        "QUAYHAND_CONNECTION", server.connectionString(),
                        "QUAYHAND_HANDLERS_ORDERS_QUEUE", kind.queue());
                List<String> options = List.of("-Xms256m", "-Xmx256m", "-XX:+UseSerialGC");
                workers.add(ChildJvm.start(Child.class, options, environment, log, line -> {}));
                burst(server, kind, WARM_UP);
            }
            var random = new Random(1);
            List<Kind> order = new ArrayList<>(List.of(Kind.values()));
            for (int round = 0; round < ROUNDS; round++) {
                Collections.shuffle(order, random);
                order.forEach(kind ->
                        rates.computeIfAbsent(kind, first -> new ArrayList<>()).add(burst(server, kind, BURST)));
            }
        } finally {
            workers.forEach(ChildJvm::close);
        }
        rates.forEach((kind, own) -> report(kind, own, rates.get(Kind.PLAIN)));
    }

    /** Messages a second, after the first tenth, since an idle worker notices a burst late. */
    private static double burst(QueueServer server, Kind kind, int size) {
        server.create(kind.queue());
        long before = server.deleted(kind.queue());
        server.fill(kind.queue(), size, i -> "{\"id\":\"order-" + i + "\",\"sku\":\"A-17\",\"quantity\":3}");
        long from = awaitDeleted(server, kind, before + size / 10);
        long start = System.nanoTime();
        long to = awaitDeleted(server, kind, before + size);
        return (double) (to - from) * 1e9 / (double) (System.nanoTime() - start);
    }

    private static long awaitDeleted(QueueServer server, Kind kind, long count) {
        return await().pollInterval(Duration.ofMillis(2))
                .atMost(Duration.ofMinutes(2))
                .until(() -> server.deleted(kind.queue()), deleted -> deleted >= count);
    }

    private static void report(Kind kind, List<Double> own, List<Double> plain) {
        double[] change = IntStream.range(0, ROUNDS)
                .mapToDouble(round -> 100 * (own.get(round) / plain.get(round) - 1))
                .sorted()
                .toArray();
        System.out.printf(
                Locale.ROOT,
                "%-12s %6.0f messages/s  %+5.1f%% against plain (quartiles %+.1f%% and %+.1f%%)%n",
                kind.queue(),
                own.stream().sorted().toList().get(ROUNDS / 2),
                change[ROUNDS / 2],
                change[ROUNDS / 4],
                change[3 * ROUNDS / 4]);
    }

    @EnableAutoConfiguration(excludeName = "org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration")
    static class Child {
        record Order(String id, String sku, int quantity) {}

        @QueueHandler(queue = "orders", concurrency = 64)
        void place(Order order) {}

        public static void main(String[] args) {
            ChildJvm.followParent(command -> {});
            Tracing idle = Tracing.of(OpenTelemetry.noop());
            switch (Kind.valueOf(System.getenv("KIND"))) {
                case PLAIN, CONTROL -> Worker.of(new Child()).run();
                case INTERCEPTORS ->
                    Worker.of(new Child())
                            .settings(Settings.load().withTransportDecorator(idle))
                            .intercept(Interceptor.Invocation::proceed)
                            .intercept(idle)
                            .intercept(Interceptor.Invocation::proceed)
                            .run();
                case SPRING -> SpringApplication.run(Child.class);
            }
        }
    }
}
