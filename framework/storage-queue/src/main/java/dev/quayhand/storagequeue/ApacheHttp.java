package dev.quayhand.storagequeue;

import com.azure.core.http.HttpClient;
import com.azure.core.http.HttpHeader;
import com.azure.core.http.HttpMethod;
import com.azure.core.http.HttpRequest;
import com.azure.core.http.HttpResponse;
import com.azure.core.http.ProxyOptions;
import com.azure.core.util.BinaryData;
import com.azure.core.util.Configuration;
import java.net.URL;
import java.util.concurrent.Future;
import javax.net.ssl.SSLContext;
import org.apache.hc.client5.http.config.ConnectionConfig;
import org.apache.hc.client5.http.config.RequestConfig;
import org.apache.hc.client5.http.config.TlsConfig;
import org.apache.hc.client5.http.impl.async.CloseableHttpAsyncClient;
import org.apache.hc.client5.http.impl.async.HttpAsyncClientBuilder;
import org.apache.hc.client5.http.impl.async.HttpAsyncClients;
import org.apache.hc.client5.http.impl.nio.PoolingAsyncClientConnectionManagerBuilder;
import org.apache.hc.client5.http.ssl.ClientTlsStrategyBuilder;
import org.apache.hc.core5.concurrent.FutureCallback;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.message.BasicHttpRequest;
import org.apache.hc.core5.http.nio.entity.BasicAsyncEntityProducer;
import org.apache.hc.core5.http.nio.support.BasicRequestProducer;
import org.apache.hc.core5.http2.HttpVersionPolicy;
import org.apache.hc.core5.reactor.IOReactorConfig;
import org.apache.hc.core5.ssl.SSLContexts;
import org.apache.hc.core5.util.TimeValue;
import org.apache.hc.core5.util.Timeout;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import reactor.core.publisher.MonoSink;

/** The SDK's HTTP client, on Apache HttpClient: of the libraries tried, it takes the least CPU per request. */
final class ApacheHttp implements HttpClient {
    private static final int CONNECTIONS_PER_HOST = 128;

    /** Calls have shorter deadlines of their own; this frees a connection that one has left half open. */
    private static final Timeout SOCKET_TIMEOUT = Timeout.ofSeconds(20);

    /** Azure's load balancers drop a connection silently after four idle minutes. */
    private static final TimeValue LONGEST_IDLE = TimeValue.ofMinutes(1);

    // Each has its own connections, so that a renewal never waits behind hundreds of deletes.
    private final CloseableHttpAsyncClient bulk;
    private final CloseableHttpAsyncClient urgent;

    private static final class Shared {
        static final ApacheHttp CLIENT = new ApacheHttp(
                ProxyOptions.fromConfiguration(Configuration.getGlobalConfiguration(), true),
                SSLContexts.createSystemDefault());
    }

    /** With no proxy given, the JVM's own proxy settings apply. */
    ApacheHttp(@Nullable ProxyOptions proxy, SSLContext tls) {
        var addresses = new Addresses();
        bulk = start(proxy, tls, addresses);
        urgent = start(proxy, tls, addresses);
    }

    /** One for the JVM, since the autoscaler has hundreds of accounts. Its threads are daemons. */
    static HttpClient shared() {
        return Shared.CLIENT;
    }

    private static CloseableHttpAsyncClient start(@Nullable ProxyOptions proxy, SSLContext tls, Addresses addresses) {
        var connections = PoolingAsyncClientConnectionManagerBuilder.create()
                .setTlsStrategy(ClientTlsStrategyBuilder.create()
                        .setSslContext(tls)
                        .useSystemProperties()
                        .buildAsync())
                .setDnsResolver(addresses)
                .setMaxConnPerRoute(CONNECTIONS_PER_HOST)
                .setMaxConnTotal(Integer.MAX_VALUE)
                .setDefaultTlsConfig(TlsConfig.custom()
                        .setVersionPolicy(HttpVersionPolicy.FORCE_HTTP_1)
                        .setHandshakeTimeout(SOCKET_TIMEOUT)
                        .build())
                .setDefaultConnectionConfig(ConnectionConfig.custom()
                        .setConnectTimeout(SOCKET_TIMEOUT)
                        .setSocketTimeout(SOCKET_TIMEOUT)
                        .build())
                .build();
        HttpAsyncClientBuilder builder = HttpAsyncClients.custom()
                .setConnectionManager(connections)
                .setIOReactorConfig(IOReactorConfig.custom().setIoThreadCount(1).build())
                .setThreadFactory(
                        Thread.ofPlatform().name("quayhand-http").daemon().factory())
                .setDefaultRequestConfig(RequestConfig.custom()
                        .setConnectionKeepAlive(LONGEST_IDLE)
                        .setProtocolUpgradeEnabled(false)
                        .build())
                .evictExpiredConnections()
                .disableAutomaticRetries()
                .disableRedirectHandling()
                .disableContentCompression()
                .disableCookieManagement()
                .disableConnectionState()
                .disableAuthCaching();
        CloseableHttpAsyncClient client = Proxies.route(builder, proxy).build();
        client.start();
        return client;
    }

    @Override
    public Mono<HttpResponse> send(HttpRequest request) {
        return Mono.create(sink -> {
            URL url = request.getUrl();
            var head = new BasicHttpRequest(
                    request.getHttpMethod().name(),
                    new HttpHost(url.getProtocol(), url.getHost(), url.getPort()),
                    url.getFile());
            for (HttpHeader header : request.getHeaders()) {
                if (!header.getName().equalsIgnoreCase("Content-Length")) {
                    head.addHeader(header.getName(), header.getValue());
                }
            }
            BinaryData body = request.getBodyAsBinaryData();
            var producer = new BasicRequestProducer(
                    head, body == null ? null : new BasicAsyncEntityProducer(body.toBytes(), null));
            boolean isBulk = request.getHttpMethod() == HttpMethod.DELETE || request.getHttpMethod() == HttpMethod.POST;
            Future<HttpResponse> exchange =
                    (isBulk ? bulk : urgent).execute(producer, new BufferedResponse.Reader(request), into(sink));
            sink.onCancel(() -> exchange.cancel(true));
        });
    }

    private static FutureCallback<HttpResponse> into(MonoSink<HttpResponse> sink) {
        return new FutureCallback<>() {
            @Override
            public void completed(HttpResponse response) {
                sink.success(response);
            }

            @Override
            public void failed(Exception failure) {
                sink.error(failure);
            }

            @Override
            public void cancelled() {
                // Only the sink's own cancellation leads here.
            }
        };
    }
}
