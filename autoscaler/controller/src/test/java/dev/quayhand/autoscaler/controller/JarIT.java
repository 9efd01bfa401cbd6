package dev.quayhand.autoscaler.controller;

import static com.github.tomakehurst.wiremock.client.WireMock.anyUrl;
import static com.github.tomakehurst.wiremock.client.WireMock.get;
import static com.github.tomakehurst.wiremock.client.WireMock.notFound;
import static com.github.tomakehurst.wiremock.core.WireMockConfiguration.options;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.tomakehurst.wiremock.junit5.WireMockExtension;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** The packaged executable, without a real cluster. */
class JarIT {
    @RegisterExtension
    static final WireMockExtension kubernetes = WireMockExtension.newInstance()
            .options(options().bindAddress("127.0.0.1").dynamicPort().http2PlainDisabled(true))
            .build();

    @TempDir
    private Path home;

    @Test
    void runSaysHowToInstallAMissingCrd() throws IOException {
        kubernetes.stubFor(get(anyUrl()).willReturn(notFound()));
        Path kubeconfig = Files.writeString(home.resolve("kubeconfig"), """
                apiVersion: v1
                kind: Config
                current-context: mock
                clusters: [{name: mock, cluster: {server: "http://127.0.0.1:%d"}}]
                users: [{name: mock, user: {}}]
                contexts: [{name: mock, context: {cluster: mock, user: mock}}]
                """.formatted(kubernetes.getPort()));

        try (Autoscaler run =
                new Autoscaler(home, Autoscaler.JAR, List.of("run"), Map.of("KUBECONFIG", kubeconfig.toString()))) {
            assertThat(run.exitCode()).isEqualTo(2);
            assertThat(run.log())
                    .contains("has no ScalingPolicy CRD", "kubectl apply")
                    .doesNotContain("\tat ");
        }
    }
}
