package dev.quayhand.storagequeue;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.azure.core.http.HttpClient;
import com.azure.core.http.HttpHeader;
import com.azure.core.http.HttpHeaderName;
import com.azure.core.http.HttpHeaders;
import com.azure.core.http.HttpRequest;
import com.azure.core.http.HttpResponse;
import com.azure.core.http.ProxyOptions;
import com.azure.core.util.BinaryData;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ProxySelector;
import java.net.URI;
import java.net.http.HttpClient.Version;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodySubscriber;
import java.net.http.HttpResponse.BodySubscribers;
import java.net.http.HttpResponse.ResponseInfo;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Base64;
import javax.net.ssl.SSLContext;
import reactor.core.publisher.Mono;

/** The SDK's HTTP interface on the JDK's client, which unlike HttpCore can tunnel through a proxy. */
final class ProxiedHttpClient implements HttpClient {
    private static final Duration SILENCE = Duration.ofSeconds(30);

    private final java.net.http.HttpClient client;
    private final ProxyOptions proxy;

    ProxiedHttpClient(SSLContext tls, ProxyOptions proxy) {
        this.proxy = proxy;
        client = java.net.http.HttpClient.newBuilder()
                .version(Version.HTTP_1_1)
                .sslContext(tls)
                .proxy(ProxySelector.of(proxy.getAddress()))
                .executor(Background.BLOCKING)
                .build();
    }

    @Override
    public Mono<HttpResponse> send(HttpRequest request) {
        // Cancelling the future closes the connection.
        return Mono.fromFuture(() -> client.sendAsync(convert(request), head -> collect(request, head)))
                .map(java.net.http.HttpResponse::body);
    }

    private java.net.http.HttpRequest convert(HttpRequest request) {
        BinaryData body = request.getBodyAsBinaryData();
        var builder = java.net.http.HttpRequest.newBuilder(
                        URI.create(request.getUrl().toString()))
                .timeout(SILENCE)
                .method(
                        request.getHttpMethod().name(),
                        body == null ? BodyPublishers.noBody() : BodyPublishers.ofByteArray(body.toBytes()));
        for (HttpHeader header : request.getHeaders()) {
            if (!header.getName().equalsIgnoreCase("Content-Length")) {
                builder.header(header.getName(), header.getValue());
            }
        }
        if (proxy.getUsername() != null) {
            byte[] login = (proxy.getUsername() + ":" + proxy.getPassword()).getBytes(UTF_8);
            builder.header("Proxy-Authorization", "Basic " + Base64.getEncoder().encodeToString(login));
        }
        return builder.build();
    }

    private static BodySubscriber<HttpResponse> collect(HttpRequest request, ResponseInfo head) {
        HttpHeaders headers = new HttpHeaders();
        head.headers().map().forEach((name, values) -> headers.set(HttpHeaderName.fromString(name), values));
        BufferedResponse response = new BufferedResponse(request, head.statusCode(), headers);
        return BodySubscribers.mapping(
                BodySubscribers.ofByteArrayConsumer(chunk -> chunk.ifPresent(bytes -> append(response, bytes))),
                end -> response);
    }

    private static void append(BufferedResponse response, byte[] bytes) {
        try {
            response.append(ByteBuffer.wrap(bytes));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
