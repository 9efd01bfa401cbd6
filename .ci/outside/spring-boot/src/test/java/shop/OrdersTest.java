package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.quayhand.testing.TestWorker;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class OrdersTest {
    @RegisterExtension
    final TestWorker worker = TestWorker.of(new Orders(true));

    @Test
    void triesFiveTimesWhileTheWarehouseIsClosed() {
        worker.send("orders", new Orders.Order("A-1", 2));

        worker.runUntilIdle();

        assertEquals(5, worker.poisoned("orders").getFirst().cause().attempts());
    }
}
