package dev.quayhand.autoscaler.controller;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.atomic.AtomicInteger;

/** The scaling endpoint of a worker with four slots, each busy one of which finishes a job every two seconds. */
final class StubPod implements AutoCloseable {
    final AtomicInteger scrapes = new AtomicInteger();

    private final HttpServer server;

    StubPod(String address, int port, String queue, int busySlots) throws IOException {
        server = HttpServer.create(new InetSocketAddress(address, port), 0);
        server.createContext("/scaling/v1", exchange -> {
            try (exchange) {
                int completed = scrapes.incrementAndGet() * busySlots;
                byte[] body = """
                        {"version":1,"instance":"one","handlers":[{"name":"%1$s","queues":["%1$s"],"slots":4,
                         "batchSize":1,"sessions":false,"running":%2$d,"inFlight":%2$d,"delayed":0,"held":0,
                         "busySeconds":%3$d,"completed":%4$d,"failed":0,"poisoned":0,"breakerOpen":false,"paused":false}]}
                        """.formatted(queue, busySlots, completed * 2, completed)
                        .getBytes(StandardCharsets.UTF_8);
                exchange.sendResponseHeaders(200, body.length);
                exchange.getResponseBody().write(body);
            }
        });
        server.start();
    }

    int port() {
        return server.getAddress().getPort();
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
