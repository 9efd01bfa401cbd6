package shop;

import dev.quayhand.Batch;
import dev.quayhand.QueueHandler;
import dev.quayhand.Worker;

public final class Orders {
    public record Order(String id, int quantity) {}

    public record Event(String name) {}

    private final Warehouse warehouse = new Warehouse();

    @QueueHandler(queue = "orders", concurrency = 64, maxAttempts = 5, backoff = "5s", timeout = "10m")
    public void place(Order order) { // returning completes the message, throwing retries it
        warehouse.reserve(order);
    }

    @QueueHandler(queue = "events", batchSize = 32)
    public void store(Batch<Event> events) { // a bad member is isolated for you
        warehouse.insertAll(events.bodies());
    }

    public static void main(String[] args) {
        Worker.of(new Orders()).run(); // until SIGTERM, then drains
    }
}
