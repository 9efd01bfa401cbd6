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
    void simulatesAPolicyWithNoCluster() throws IOException {
        Path policy = Files.writeString(home.resolve("policy.yaml"), """
                apiVersion: quayhand.dev/v1alpha1
                kind: ScalingPolicy
                metadata: {name: orders}
                spec:
                  target: {name: orders}
                  queues: [{name: orders, connectionSecret: {name: orders, key: connection}}]
                  maxWait: 60s
                """);
        Path trace = Files.writeString(home.resolve("trace.csv"), "second,arrivals\n0,50\n60,50\n");
        List<String> arguments =
                List.of("simulate", policy.toString(), "--trace=" + trace, "--job-time=1s", "--format=json");

        try (Autoscaler simulate = new Autoscaler(home, Autoscaler.JAR, arguments, Map.of())) {
            assertThat(simulate.exitCode()).isZero();
            assertThat(simulate.log()).startsWith("{").contains("podSeconds");
        }
    }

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
