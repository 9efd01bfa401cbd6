package dev.quayhand.storagequeue;

import com.azure.core.http.HttpClient;
import com.azure.core.http.HttpRequest;
import com.azure.core.http.HttpResponse;
import com.azure.core.http.ProxyOptions;
import java.security.NoSuchAlgorithmException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** The one HTTP client of all connections in a JVM. It follows the SDK's proxy settings and Java's trust store. */
final class SharedHttpClient implements HttpClient {
    static final SharedHttpClient INSTANCE =
            new SharedHttpClient(SharedHttpClient::defaultTls, () -> ProxyOptions.fromConfiguration(null, true));

    private final CompletableFuture<HttpClient> client;

    /** Builds the client in the background, since loading TLS is a good part of a worker's start-up. */
    SharedHttpClient(Supplier<SSLContext> tls, Supplier<@Nullable ProxyOptions> proxy) {
        client = CompletableFuture.supplyAsync(() -> build(tls.get(), proxy.get()), Background.BLOCKING);
    }

    @Override
    public Mono<HttpResponse> send(HttpRequest request) {
        return client.state() == Future.State.SUCCESS
                ? client.resultNow().send(request)
                : Mono.fromFuture(client, true).flatMap(built -> built.send(request));
    }

    private static HttpClient build(SSLContext tls, @Nullable ProxyOptions proxy) {
        HttpClient direct = new DirectHttpClient(tls);
        if (proxy == null) {
            return direct;
        }
        HttpClient proxied = new ProxiedHttpClient(tls, proxy);
        if (proxy.getNonProxyHosts() == null) {
            return proxied;
        }
        Pattern bypass = Pattern.compile(proxy.getNonProxyHosts(), Pattern.CASE_INSENSITIVE);
        return request -> (bypass.matcher(request.getUrl().getHost()).matches() ? direct : proxied).send(request);
    }

    private static SSLContext defaultTls() {
        try {
            return SSLContext.getDefault();
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Java's TLS settings are unusable", e);
        }
    }
}
