package dev.quayhand.samples.webhooks;

import static com.github.tomakehurst.wiremock.client.WireMock.equalTo;
import static com.github.tomakehurst.wiremock.client.WireMock.post;
import static com.github.tomakehurst.wiremock.client.WireMock.postRequestedFor;
import static com.github.tomakehurst.wiremock.client.WireMock.status;
import static com.github.tomakehurst.wiremock.client.WireMock.urlEqualTo;
import static com.github.tomakehurst.wiremock.core.WireMockConfiguration.options;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.tomakehurst.wiremock.client.ResponseDefinitionBuilder;
import com.github.tomakehurst.wiremock.junit5.WireMockExtension;
import dev.quayhand.testing.TestWorker;
import java.net.URI;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WebhooksIT {
    @RegisterExtension
    static final WireMockExtension RECEIVER = WireMockExtension.newInstance()
            .options(options().bindAddress("127.0.0.1").dynamicPort().http2PlainDisabled(true))
            .build();

    @RegisterExtension
    final TestWorker worker =
            TestWorker.of(new Webhooks(URI.create("http://127.0.0.1:" + RECEIVER.getPort() + "/events")));

    @Test
    void postsTheEventUnchanged() {
        answer(status(204));

        worker.send("webhooks", "{\"customer\": \"Zoë\"}");
        worker.runUntilIdle();

        RECEIVER.verify(1, postRequestedFor(urlEqualTo("/events")).withRequestBody(equalTo("{\"customer\": \"Zoë\"}")));
        assertThat(worker.completed("webhooks")).isEqualTo(1);
    }

    @Test
    void keepsToTwentyASecond() {
        answer(status(200));

        send(61);
        worker.runUntilIdle();

        assertThat(worker.completed("webhooks")).isEqualTo(61);
        assertThat(worker.elapsed()).isGreaterThanOrEqualTo(Duration.ofSeconds(3));
    }

    @ParameterizedTest
    @CsvSource({"120, 120", "999999, 3600", "'Fri, 31 Dec 2027 23:59:59 GMT', 30"})
    void waitsAsLongAsAskedOn429(String retryAfter, int seconds) {
        answer(status(429).withHeader("Retry-After", retryAfter));
        send(1);

        worker.runFor(Duration.ofSeconds(seconds - 1));
        assertThat(RECEIVER.getAllServeEvents()).hasSize(1);

        answer(status(200));
        worker.runFor(Duration.ofSeconds(20));
        assertThat(worker.completed("webhooks")).isEqualTo(1);
    }

    @Test
    void snoozingUsesNoAttempts() {
        answer(status(429));
        send(1);

        worker.runFor(Duration.ofMinutes(10));

        assertThat(RECEIVER.getAllServeEvents()).hasSizeGreaterThan(10);
        assertThat(worker.poisoned("webhooks")).isEmpty();
    }

    @Test
    void poisonsAnEventThatTheReceiverRefuses() {
        answer(status(422));

        send(1);
        worker.runUntilIdle();

        assertThat(RECEIVER.getAllServeEvents()).hasSize(1);
        assertThat(worker.poisoned("webhooks").getFirst().cause().description()).contains("422");
    }

    @Test
    void sitsOutAnOutageWithoutPoisoningAnything() {
        answer(status(503));
        worker.set("handlers.webhooks.maxAttempts", 2);
        send(30);

        worker.runFor(Duration.ofMinutes(2));
        assertThat(worker.isBreakerOpen("webhooks")).isTrue();

        answer(status(200));
        worker.runUntilIdle();
        assertThat(worker.completed("webhooks")).isEqualTo(30);
        assertThat(worker.poisoned("webhooks")).isEmpty();
    }

    private static void answer(ResponseDefinitionBuilder response) {
        RECEIVER.stubFor(post("/events").willReturn(response));
    }

    private void send(int events) {
        for (int i = 0; i < events; i++) {
            worker.send("webhooks", "{\"id\":" + i + "}");
        }
    }
}
