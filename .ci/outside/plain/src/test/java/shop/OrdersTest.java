package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.quayhand.testing.TestWorker;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class OrdersTest {
    @RegisterExtension
    final TestWorker worker = TestWorker.of(new Orders());

    @Test
    void poisonsAnOrderThatIsNeverInStock() {
        worker.send("orders", new Orders.Order("A-1", 2));
        worker.send("orders", new Orders.Order("A-2", 1000));

        worker.runUntilIdle();

        assertEquals(1, worker.completed("orders"));
        assertEquals("Out of stock", worker.poisoned("orders").getFirst().cause().description());
    }
}
