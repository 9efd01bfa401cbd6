package dev.quayhand.cli;

import static dev.quayhand.cli.Poisons.cause;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.quayhand.fixtures.storage.QueueServer;
import dev.quayhand.fixtures.storage.QueueServer.Stored;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ConsoleApiIT {
    private static final String ORDERS = "{\"queue\":\"orders\"}";

    private final QueueServer server = QueueServer.start();
    private final HttpClient http = HttpClient.newHttpClient();
    private Cli.Running console;
    private URI link;

    @BeforeEach
    void start() {
        Poisons.fill(server, "orders", 120, i -> cause(i % 3 == 0 ? "shop.Rare" : "shop.Common", "Order " + i));
        console = Cli.on(server.connectionString()).start("console", "orders");
        link = URI.create(console.awaitLines(1).getFirst());
    }

    @AfterEach
    void stop() {
        console.interrupt().exits(0);
        http.close();
        server.close();
    }

    private HttpRequest.Builder request(String call, String body) {
        return HttpRequest.newBuilder(link.resolve("/api/" + call))
                .header("Authorization", "Bearer " + link.getFragment())
                .POST(BodyPublishers.ofString(body));
    }

    private HttpResponse<String> send(HttpRequest.Builder request) {
        return http.sendAsync(request.build(), BodyHandlers.ofString()).join();
    }

    private JsonNode call(String name, String body) {
        HttpResponse<String> response = send(request(name, body));
        assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
        return Cli.parse(response.body());
    }

    private JsonNode awaitIdle() {
        return Cli.await()
                .until(() -> call("state", ORDERS), state -> !state.path("busy").asBoolean());
    }

    @Test
    void answersOnlyItsOwnPageWithItsToken() throws IOException {
        assertThat(send(request("depth", ORDERS).setHeader("Authorization", "Bearer wrong"))
                        .statusCode())
                .isEqualTo(401);
        assertThat(send(request("depth", ORDERS).header("Origin", "http://127.0.0.1:1"))
                        .statusCode())
                .isEqualTo(403);
        assertThat(send(request("depth", ORDERS).GET()).statusCode()).isEqualTo(405);
        assertThat(send(request("depth", "{\"queue\":\"orders-poison\"}")).statusCode())
                .isEqualTo(404);
        assertThat(send(request("depth", "{")).statusCode()).isEqualTo(400);
        assertThat(send(HttpRequest.newBuilder(link.resolve("/%2e%2e/Gate.class")))
                        .statusCode())
                .isEqualTo(404);
        try (var socket = new Socket(InetAddress.getLoopbackAddress(), link.getPort())) {
            socket.getOutputStream().write("GET / HTTP/1.1\r\nHost: shop.example\r\n\r\n".getBytes(US_ASCII));
            assertThat(new String(socket.getInputStream().readNBytes(12), US_ASCII))
                    .isEqualTo("HTTP/1.1 403");
        }
        assertThat(server.requests()).isZero();

        HttpResponse<String> page = send(HttpRequest.newBuilder(link.resolve("/")));
        assertThat(page.body()).contains("Quayhand").doesNotContain(link.getFragment());
        assertThat(page.headers().firstValue("Content-Security-Policy"))
                .get()
                .asString()
                .startsWith("default-src 'none'");
    }

    @Test
    void replaysWhatWasShownAndNothingThatCameSince() {
        call("scan", ORDERS);
        assertThat(awaitIdle().at("/snapshot/groups/1/count").asInt()).isEqualTo(40);
        server.put("orders-poison", "rare, but new");
        String search = "{\"queue\":\"orders\",\"scan\":1,\"text\":\"rare\",\"all\":true}";
        assertThat(call("messages", search).path("total").asInt()).isEqualTo(40);

        call("replay", search);
        JsonNode state = awaitIdle();
        assertThat(state.at("/notices/0/text").asText()).isEqualTo("Replayed 40 messages to 'orders'.");
        assertThat(state.at("/snapshot/count").asInt()).isEqualTo(81);
        assertThat(send(request("replay", search)).statusCode()).isEqualTo(409);
        assertThat(server.count("orders")).isEqualTo(40);
    }

    @Test
    void stoppingTheConsoleEndsItsReplayAndHidesNothing() {
        call("scan", ORDERS);
        awaitIdle();
        call("replay", "{\"queue\":\"orders\",\"scan\":1,\"all\":true,\"rate\":0.1}");
        Cli.await().until(() -> server.count("orders") > 0);

        console.interrupt();
        assertThat(server.messages("orders-poison")).isNotEmpty().allMatch(Stored::visible);
    }

    @Test
    void replaysAQueuesMessagesNowhereElse() {
        server.create("payments");
        call("scan", ORDERS);
        awaitIdle();

        var response = send(request("replay", "{\"queue\":\"orders\",\"scan\":1,\"all\":true,\"to\":\"payments\"}"));

        assertThat(response.statusCode()).isEqualTo(400);
        assertThat(response.body()).contains("only to that queue");
        assertThat(server.count("payments")).isZero();
    }
}
