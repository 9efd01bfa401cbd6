package dev.quayhand.autoscaler.controller;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.quayhand.ConfigurationException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.Executors;

/** Serves {@code /metrics}, {@code /health/live} and {@code /health/ready}. */
final class MonitoringServer implements AutoCloseable {
    private final Controller controller;
    private final HttpServer server;

    MonitoringServer(InetSocketAddress address, Controller controller) {
        this.controller = controller;
        try {
            server = HttpServer.create(address, 0);
        } catch (IOException e) {
            throw new ConfigurationException(
                    "Cannot listen on " + address.getHostString() + " port " + address.getPort() + ": " + e.getMessage()
                            + ". Change --host or --port.",
                    e);
        }
        server.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
        server.createContext("/", this::answer);
        server.start();
    }

    int port() {
        return server.getAddress().getPort();
    }

    @Override
    public void close() {
        server.stop(0);
    }

    private void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            switch (exchange.getRequestURI().getPath()) {
                case "/metrics" ->
                    send(
                            exchange,
                            200,
                            ControllerMetrics.CONTENT_TYPE,
                            controller.metrics().text());
                case "/health/live" -> sendHealth(exchange, controller.isLive());
                case "/health/ready" -> sendHealth(exchange, controller.isReady());
                default -> exchange.sendResponseHeaders(404, -1);
            }
        }
    }

    private static void sendHealth(HttpExchange exchange, boolean healthy) throws IOException {
        byte[] body = (healthy ? "ok\n" : "not ok\n").getBytes(StandardCharsets.UTF_8);
        send(exchange, healthy ? 200 : 503, "text/plain", body);
    }

    private static void send(HttpExchange exchange, int status, String type, byte[] body) throws IOException {
        exchange.getResponseHeaders().set("Content-Type", type);
        exchange.sendResponseHeaders(status, body.length);
        exchange.getResponseBody().write(body);
    }
}
