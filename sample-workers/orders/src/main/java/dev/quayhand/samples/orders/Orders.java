package dev.quayhand.samples.orders;

import dev.quayhand.Batch;
import dev.quayhand.QueueHandler;
import dev.quayhand.Worker;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import javax.sql.DataSource;
import org.h2.jdbcx.JdbcConnectionPool;

/** Stores orders in the H2 database at the path in {@code ORDERS_DATABASE}, a batch to a transaction. */
public final class Orders {
    /** The producer's {@code id} is the idempotency key. A message's own id changes when it is replayed. */
    public record Order(String id, String customer, BigDecimal total, Instant placedAt) {}

    private static final String TABLE = """
            CREATE TABLE IF NOT EXISTS orders (
                id VARCHAR(64) PRIMARY KEY,
                customer VARCHAR(200) NOT NULL,
                total DECFLOAT NOT NULL CHECK (total >= 0),
                placed_at TIMESTAMP WITH TIME ZONE NOT NULL)
            """;

    private final DataSource database;

    public Orders(DataSource database) throws SQLException {
        this.database = database;
        try (Connection connection = database.getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute(TABLE);
        }
    }

    // When one row breaks the transaction, Quayhand splits the batch until that order is alone.
    @QueueHandler(queue = "orders", batchSize = 32, concurrency = 4)
    public void store(Batch<Order> orders) throws SQLException {
        try (Connection connection = database.getConnection();
                PreparedStatement merge =
                        connection.prepareStatement("MERGE INTO orders KEY (id) VALUES (?, ?, ?, ?)")) {
            connection.setAutoCommit(false);
            for (Order order : orders.bodies()) {
                merge.setString(1, order.id());
                merge.setString(2, order.customer());
                merge.setBigDecimal(3, order.total());
                merge.setObject(4, order.placedAt());
                merge.addBatch();
            }
            merge.executeBatch();
            connection.commit();
        }
    }

    /**
     * A pool that rolls back what a connection has not committed. By default H2 writes a commit half a second later,
     * when the message is already gone, and closes on SIGTERM, while the worker is still draining.
     */
    static JdbcConnectionPool open(Path file) {
        String url = "jdbc:h2:" + file.toAbsolutePath() + ";WRITE_DELAY=0;DB_CLOSE_ON_EXIT=FALSE";
        return JdbcConnectionPool.create(url, "", "");
    }

    public static void main(String[] args) throws SQLException {
        Path file = Path.of(System.getenv().getOrDefault("ORDERS_DATABASE", "orders"));
        Worker.of(new Orders(open(file))).run();
    }
}
