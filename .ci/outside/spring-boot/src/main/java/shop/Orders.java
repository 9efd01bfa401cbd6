package shop;

import dev.quayhand.QueueHandler;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.stereotype.Service;

@Service
public class Orders {
    public record Order(String id, int quantity) {}

    private final boolean closed;

    Orders(@Value("${warehouse.closed:false}") boolean closed) {
        this.closed = closed;
    }

    @QueueHandler(queue = "orders")
    public void place(Order order) {
        if (closed) {
            throw new IllegalStateException("The warehouse is closed");
        }
        System.out.println("Placed " + order.id());
    }
}
