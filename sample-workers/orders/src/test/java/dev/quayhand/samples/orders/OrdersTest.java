package dev.quayhand.samples.orders;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.quayhand.samples.orders.Orders.Order;
import dev.quayhand.testing.TestWorker;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.h2.jdbcx.JdbcConnectionPool;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class OrdersTest {
    @RegisterExtension
    final TestWorker worker = TestWorker.of();

    private JdbcConnectionPool database;

    @BeforeEach
    void openDatabase(@TempDir Path folder) throws SQLException {
        database = Orders.open(folder.resolve("orders"));
        worker.add(new Orders(database));
    }

    @AfterEach
    void closeDatabase() {
        database.dispose();
    }

    @Test
    void storesARepeatedOrderOnce() throws SQLException {
        worker.send("orders", order("A-1", "19.99"));
        worker.send("orders", order("A-1", "19.99"));
        worker.runUntilIdle();
        worker.send("orders", order("A-1", "19.99"));
        worker.runUntilIdle();

        assertThat(totals()).containsOnly(entry("A-1", new BigDecimal("19.99")));
        assertThat(worker.completed("orders")).isEqualTo(3);
    }

    @Test
    void oneBadRowDoesNotHoldUpItsBatch() throws SQLException {
        for (int i = 1; i <= 32; i++) {
            worker.send("orders", order("A-" + i, i == 17 ? "-5" : "5"));
        }
        worker.runUntilIdle();

        assertThat(totals()).hasSize(31).doesNotContainKey("A-17");
        assertThat(worker.poisoned("orders")).singleElement().satisfies(poisoned -> {
            assertThat(poisoned.text()).contains("A-17");
            assertThat(poisoned.cause().description()).contains("Check constraint violation");
        });
    }

    @Test
    void readsAnOrderAsDotNetWritesIt() throws SQLException {
        worker.send("orders", """
                {"Id":"B-2","Customer":"O'Neill","Total":1234.567,"PlacedAt":"2026-03-01T10:15:30.1234567+01:00"}""");
        worker.runUntilIdle();

        assertThat(totals()).containsOnly(entry("B-2", new BigDecimal("1234.567")));
    }

    private static Order order(String id, String total) {
        return new Order(id, "Harbour Stores", new BigDecimal(total), Instant.parse("2026-03-01T09:15:30Z"));
    }

    private Map<String, BigDecimal> totals() throws SQLException {
        try (Connection connection = database.getConnection();
                Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery("SELECT id, total FROM orders")) {
            Map<String, BigDecimal> totals = new HashMap<>();
            while (rows.next()) {
                totals.put(rows.getString(1), rows.getBigDecimal(2));
            }
            return totals;
        }
    }
}
