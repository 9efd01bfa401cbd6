package shop;

import java.util.List;

final class Warehouse {
    void reserve(Orders.Order order) {
        if (System.getenv("WAREHOUSE_CLOSED") != null) {
            throw new IllegalStateException("The warehouse is closed");
        }
        if (order.quantity() > 100) {
            throw new IllegalStateException("Out of stock");
        }
        System.out.println("Placed " + order.id());
    }

    void insertAll(List<Orders.Event> events) {
        System.out.println("Stored " + events);
    }
}
