package dev.quayhand.storagequeue;

import static com.github.tomakehurst.wiremock.client.WireMock.any;
import static com.github.tomakehurst.wiremock.client.WireMock.anyRequestedFor;
import static com.github.tomakehurst.wiremock.client.WireMock.anyUrl;
import static com.github.tomakehurst.wiremock.client.WireMock.equalTo;
import static com.github.tomakehurst.wiremock.client.WireMock.noContent;
import static com.github.tomakehurst.wiremock.core.WireMockConfiguration.wireMockConfig;
import static dev.quayhand.spi.Futures.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.azure.core.credential.AccessToken;
import com.azure.core.credential.TokenCredential;
import com.azure.core.http.HttpClient;
import com.azure.core.http.ProxyOptions;
import com.azure.identity.CredentialUnavailableException;
import com.github.tomakehurst.wiremock.WireMockServer;
import com.github.tomakehurst.wiremock.core.WireMockConfiguration;
import com.github.tomakehurst.wiremock.junit5.WireMockExtension;
import dev.quayhand.EntityOptions;
import dev.quayhand.QueueException;
import dev.quayhand.fixtures.storage.DevAccount;
import dev.quayhand.fixtures.storage.LoopbackCertificate;
import dev.quayhand.spi.ConnectionSpec;
import dev.quayhand.spi.polled.QueueService;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.net.ssl.SSLContext;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;
import reactor.core.publisher.Mono;

/** TLS, proxies and Entra ID, which a replacement HTTP client must not break. */
class SecureConnectionsIT {
    @RegisterExtension
    static final WireMockExtension AZURE =
            WireMockExtension.newInstance().options(secure("127.0.0.1")).build();

    private static final HttpClient TRUSTING =
            new ApacheHttp(null, LoopbackCertificate.get().context());
    private static final Duration PATIENT = Duration.ofSeconds(60);
    private static final AccessToken TOKEN = new AccessToken("token", OffsetDateTime.parse("2999-01-01T00:00:00Z"));

    private final List<String> scopes = new CopyOnWriteArrayList<>();

    @BeforeEach
    void answerEverything() {
        AZURE.stubFor(any(anyUrl()).willReturn(noContent()));
    }

    @Test
    void oneTokenServesManyCalls() {
        QueueService service = signIn(TRUSTING, PATIENT, request -> {
            scopes.addAll(request.getScopes());
            return Mono.just(TOKEN);
        });

        await(service.delete("jobs", "a", "receipt"));
        await(service.delete("jobs", "b", "receipt"));

        assertThat(scopes).containsExactly("https://storage.azure.com/.default");
        AZURE.verify(2, anyRequestedFor(anyUrl()).withHeader("Authorization", equalTo("Bearer token")));
    }

    @Test
    void credentialThatBlocksPastTheDeadlineHoldsUpNoCallerAndStillGetsThrough() {
        var issued = new CompletableFuture<AccessToken>();
        QueueService service = signIn(TRUSTING, Duration.ofMillis(500), request -> {
            scopes.addAll(request.getScopes());
            return Mono.just(issued.join());
        });

        assertThatThrownBy(() -> await(service.delete("jobs", "a", "receipt"))).hasMessageContaining("no answer");
        issued.complete(TOKEN);

        Awaitility.await()
                .atMost(PATIENT)
                .ignoreException(QueueException.class)
                .untilAsserted(() -> await(service.delete("jobs", "a", "receipt")));
        assertThat(scopes).hasSize(1);
    }

    @Test
    void missingIdentityIsDenied() {
        QueueService service =
                signIn(TRUSTING, PATIENT, request -> Mono.error(new CredentialUnavailableException("No identity")));

        assertDenied(service, "No identity");
    }

    @Test
    void untrustedCertificateIsDeniedBeforeTheTokenLeaves() {
        assertDenied(signIn(ApacheHttp.shared(), PATIENT, request -> Mono.just(TOKEN)), "TLS certificate");
    }

    @Test
    @EnabledOnOs(value = OS.LINUX, disabledReason = "Only Linux has a second loopback address by default")
    void trustedCertificateOfAnotherHostIsDenied() {
        var other = new WireMockServer(secure("127.0.0.2"));
        other.start();
        try {
            var spec = spec("https://127.0.0.2:" + other.httpsPort() + "/account", request -> Mono.just(TOKEN));

            assertDenied(new AzureQueues(Clients.connect(spec, TRUSTING), PATIENT), "TLS certificate");
        } finally {
            other.stop();
        }
    }

    @Test
    void proxyCarriesCallsExceptToItsExceptions() {
        var proxy = new ProxyOptions(
                ProxyOptions.Type.HTTP, new InetSocketAddress(InetAddress.getLoopbackAddress(), AZURE.getPort()));
        var spec = ConnectionSpec.of(DevAccount.connectionString(1));
        SSLContext tls = LoopbackCertificate.get().context();

        await(new AzureQueues(Clients.connect(spec, new ApacheHttp(proxy, tls)), PATIENT)
                .delete("jobs", "a", "receipt"));
        AZURE.verify(1, anyRequestedFor(anyUrl()).withHeader("Host", equalTo("127.0.0.1:1")));

        var direct =
                new AzureQueues(Clients.connect(spec, new ApacheHttp(proxy.setNonProxyHosts("127.*"), tls)), PATIENT);
        assertThatThrownBy(() -> await(direct.delete("jobs", "a", "receipt")))
                .hasMessageContaining("connection failed");
    }

    private static WireMockConfiguration secure(String address) {
        return wireMockConfig()
                .bindAddress(address)
                .dynamicPort()
                .dynamicHttpsPort()
                .keystorePath(LoopbackCertificate.get().keyStore().toString())
                .keystoreType("PKCS12")
                .keystorePassword(LoopbackCertificate.PASSWORD)
                .keyManagerPassword(LoopbackCertificate.PASSWORD);
    }

    private static void assertDenied(QueueService service, String reason) {
        assertThatThrownBy(() -> await(service.delete("jobs", "a", "receipt")))
                .isInstanceOfSatisfying(
                        QueueException.class, e -> assertThat(e.kind()).isEqualTo(QueueException.Kind.DENIED))
                .hasMessageContaining(reason);
        AZURE.verify(0, anyRequestedFor(anyUrl()));
    }

    private static QueueService signIn(HttpClient http, Duration deadline, TokenCredential credential) {
        return new AzureQueues(
                Clients.connect(spec("https://127.0.0.1:" + AZURE.getHttpsPort() + "/account", credential), http),
                deadline);
    }

    private static ConnectionSpec spec(String endpoint, TokenCredential credential) {
        return new ConnectionSpec(
                endpoint, ConnectionSpec.DEFAULT_LEASE, null, EntityOptions.DEFAULTS, false, credential);
    }
}
