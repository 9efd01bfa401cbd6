package dev.quayhand.samples.parcels;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quayhand.Message;
import dev.quayhand.Queues;
import dev.quayhand.samples.parcels.Parcels.Scan;
import dev.quayhand.samples.parcels.Parcels.Step;
import dev.quayhand.testing.TestWorker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class ParcelsTest {
    private static final List<Scan> SCANS = List.of(
            new Scan("P-1", Step.COLLECTED, "Leith"),
            new Scan("P-2", Step.COLLECTED, "Cork"),
            new Scan("P-1", Step.SORTED, "Hull"),
            new Scan("P-1", Step.DELIVERED, "Dover"));

    @RegisterExtension
    final TestWorker worker = TestWorker.onServiceBus();

    @TempDir
    Path folder;

    @BeforeEach
    void addHandlers() {
        worker.add(new Parcels(folder));
    }

    @Test
    void bothSubscriptionsGetEveryScan() {
        publishAndRun();

        assertThat(folder.resolve("tracking/P-1.txt")).hasContent("DELIVERED at Dover");
        assertThat(folder.resolve("tracking/P-2.txt")).hasContent("COLLECTED at Cork");
        assertThat(folder.resolve("receipts").toFile().list()).containsExactly("P-1.txt");
        assertThat(worker.completed("parcels-receipts")).isEqualTo(4);
    }

    @Test
    void aRetriedScanIsNotOvertaken() {
        worker.intercept(invocation -> {
            Message<?> message = invocation.messages().getFirst();
            if (((Scan) message.body()).step() == Step.SORTED && message.attempt() < 3) {
                throw new IOException("The disk is full");
            }
            invocation.proceed();
        });

        publishAndRun();

        assertThat(worker.completed("parcels-tracking")).isEqualTo(4);
        assertThat(folder.resolve("tracking/P-1.txt")).hasContent("DELIVERED at Dover");
    }

    @Test
    void aFailingSubscriptionLeavesTheOtherAlone() throws IOException {
        Files.writeString(folder.resolve("receipts"), "A file where the folder should be");

        publishAndRun();

        assertThat(worker.poisoned("parcels/subscriptions/receipts")).hasSize(1);
        assertThat(worker.poisoned("parcels/subscriptions/tracking")).isEmpty();
        assertThat(worker.completed("parcels-tracking")).isEqualTo(4);
    }

    private void publishAndRun() {
        // Starting the worker creates the subscriptions, without which a topic keeps nothing.
        worker.runFor(Duration.ZERO);
        try (Queues queues = worker.queues()) {
            Parcels.publish(queues, SCANS);
        }
        worker.runUntilIdle();
    }
}
