package dev.quayhand.servicebus;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quayhand.QueueHandler;
import dev.quayhand.fixtures.servicebus.BrokerMessage;
import java.time.Duration;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/** Measures the figures in docs/service-bus.md. They need a quiet machine, so the build runs this only when told to. */
@Isolated
@SuppressWarnings({"UnusedMethod", "UnusedVariable"}) // The worker finds handlers by reflection.
class Figures extends WorkerTestBase {
    private static final Duration ROUND_TRIP = Duration.ofMillis(10);
    private static final Duration WARM_UP = Duration.ofSeconds(3);
    private static final Duration WINDOW = Duration.ofSeconds(10);
    private static final Duration OUTAGE = Duration.ofSeconds(40);

    @Test
    void throughput() throws InterruptedException {
        broker.create(QUEUE).roundTrip(ROUND_TRIP).fill(QUEUE, 30_000, i -> BrokerMessage.of("m" + i));
        try (var worker = start(new Object() {
            @QueueHandler(queue = QUEUE, concurrency = 64)
            public void handle(String text) throws InterruptedException {
                Thread.sleep(50);
            }
        })) {
            report("64 handlers of 50 ms", QUEUE);
        }

        broker.create("ordered", SESSIONS);
        broker.fill("ordered", 30_000, i -> BrokerMessage.of("m" + i).withSessionId("s" + i % 300));
        start(new Object() {
            @QueueHandler(queue = "ordered", concurrency = 64, sessions = true)
            public void handle(String text) throws InterruptedException {
                Thread.sleep(50);
            }
        });
        report("the same in 300 sessions", "ordered");
    }

    private void report(String what, String queue) throws InterruptedException {
        Thread.sleep(WARM_UP);
        long before = broker.counts(queue).completed();
        long start = System.nanoTime();
        Thread.sleep(WINDOW);
        long completed = broker.counts(queue).completed() - before;
        System.out.printf("%s: %.0f msg/s%n", what, completed * 1e9 / (System.nanoTime() - start));
        assertThat(broker.counts(queue).active())
                .as("the queue must not run dry")
                .isPositive();
    }

    @Test
    void recovery() throws InterruptedException {
        broker.create(QUEUE).roundTrip(ROUND_TRIP);
        start(new Object() {
            @QueueHandler(queue = QUEUE)
            public void handle(String text) {}
        });
        resume("connections refused", broker::outage);
        resume("no answer at all", broker::silence);
    }

    private void resume(String what, Consumer<Boolean> fault) throws InterruptedException {
        long before = broker.counts(QUEUE).completed();
        fault.accept(true);
        broker.send(QUEUE, "waiting");
        Thread.sleep(OUTAGE);
        assertThat(broker.counts(QUEUE).completed()).isEqualTo(before);

        fault.accept(false);
        long start = System.nanoTime();
        untilCompleted(QUEUE, before + 1);
        System.out.printf("40 s outage, %s: resumed after %.1f s%n", what, (System.nanoTime() - start) / 1e9);
    }
}
