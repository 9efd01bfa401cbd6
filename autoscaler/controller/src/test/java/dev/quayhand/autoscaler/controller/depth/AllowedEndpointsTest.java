package dev.quayhand.autoscaler.controller.depth;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AllowedEndpointsTest {
    private final AllowedEndpoints allowed = new AllowedEndpoints(
            List.of("shop=https://shop.queue.example", "shop=bus.example", "shop=https://localhost:1/first"));

    @ParameterizedTest
    @ValueSource(
            strings = {
                "https://shop.queue.example/",
                "HTTPS://Shop.Queue.Example",
                "sb://bus.example/",
                "https://bus.example:443/",
                "https://localhost:1/first/"
            })
    void anAllowedAccountMayBeWrittenAnyUsualWay(String connection) {
        assertThat(allowed.allows("shop", connection)).isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "http://shop.queue.example",
                "https://shop.queue.example.other.example",
                "https://othershop.queue.example",
                "https://shop.queue.example@other.example",
                "https://other.example#shop.queue.example",
                "https://shop.queue.example:8443",
                "https://shop.queue.example\nhttps://other.example",
                "https://localhost:1",
                "https://localhost:1/second",
                "https://localhost:1/first/../second",
                "sb://bus.example;Endpoint=sb://other.example",
                "Endpoint=sb://bus.example;UseDevelopmentEmulator=true",
                ""
            })
    void nothingElseIsAllowed(String connection) {
        assertThat(allowed.allows("shop", connection)).isFalse();
    }

    @Test
    void aGrantIsForOneNamespace() {
        assertThat(allowed.allows("other", "https://shop.queue.example")).isFalse();
    }
}
