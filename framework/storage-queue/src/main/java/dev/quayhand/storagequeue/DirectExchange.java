package dev.quayhand.storagequeue;

import static java.util.Objects.requireNonNull;

import com.azure.core.http.HttpHeader;
import com.azure.core.http.HttpHeaderName;
import com.azure.core.http.HttpHeaders;
import com.azure.core.http.HttpRequest;
import com.azure.core.http.HttpResponse;
import com.azure.core.util.BinaryData;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.apache.hc.core5.concurrent.FutureCallback;
import org.apache.hc.core5.http.EntityDetails;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.impl.DefaultConnectionReuseStrategy;
import org.apache.hc.core5.http.impl.bootstrap.HttpAsyncRequester;
import org.apache.hc.core5.http.message.BasicHttpRequest;
import org.apache.hc.core5.http.nio.AsyncClientEndpoint;
import org.apache.hc.core5.http.nio.AsyncResponseConsumer;
import org.apache.hc.core5.http.nio.CapacityChannel;
import org.apache.hc.core5.http.nio.entity.BasicAsyncEntityProducer;
import org.apache.hc.core5.http.nio.support.BasicRequestProducer;
import org.apache.hc.core5.http.protocol.HttpContext;
import org.apache.hc.core5.http.protocol.HttpCoreContext;
import org.apache.hc.core5.util.TimeValue;
import org.apache.hc.core5.util.Timeout;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.MonoSink;

/** One request of a {@link DirectHttpClient}: borrows a connection, and returns it or, if cancelled, closes it. */
final class DirectExchange implements AsyncResponseConsumer<BufferedResponse> {
    private static final Timeout CONNECT = Timeout.ofSeconds(10);
    private static final TimeValue SUSPECT_AFTER = TimeValue.ofSeconds(3);

    private final HttpAsyncRequester requester;
    private final HttpRequest request;
    private final MonoSink<HttpResponse> sink;
    private final byte @Nullable [] body;
    private @Nullable AsyncClientEndpoint connection;
    private boolean ended;
    private @Nullable BufferedResponse response;
    private boolean reusable;

    DirectExchange(HttpAsyncRequester requester, HttpRequest request, MonoSink<HttpResponse> sink) {
        this.requester = requester;
        this.request = request;
        this.sink = sink;
        BinaryData data = request.getBodyAsBinaryData();
        body = data == null ? null : data.toBytes();
    }

    void start(HttpHost host) {
        var unused = requester.connect(host, CONNECT, null, new FutureCallback<>() {
            @Override
            public void completed(AsyncClientEndpoint endpoint) {
                send(endpoint);
            }

            @Override
            public void failed(Exception failure) {
                fail(failure);
            }

            @Override
            public void cancelled() {
                failed(new CancellationException());
            }
        });
    }

    private void send(AsyncClientEndpoint endpoint) {
        if (!hold(endpoint)) {
            endpoint.releaseAndReuse();
            return;
        }
        var url = request.getUrl();
        var head = new BasicHttpRequest(
                request.getHttpMethod().name(),
                new HttpHost(url.getProtocol(), url.getHost(), url.getPort()),
                url.getFile());
        for (HttpHeader header : request.getHeaders()) {
            if (!header.getName().equalsIgnoreCase("Content-Length")) {
                head.addHeader(header.getName(), header.getValue());
            }
        }
        try {
            var entity = body == null ? null : new BasicAsyncEntityProducer(body, null);
            var unused = endpoint.execute(new BasicRequestProducer(head, entity), this, HttpCoreContext.create(), null);
        } catch (RuntimeException e) {
            failed(e);
        }
    }

    private synchronized boolean hold(AsyncClientEndpoint endpoint) {
        connection = ended ? null : endpoint;
        return !ended;
    }

    void cancel() {
        end(false);
        // The deadline passed. Whatever silenced this connection may have silenced those that lay idle meanwhile.
        requester.closeIdle(SUSPECT_AFTER);
    }

    /** Lets go of the connection, and tells whether this was the first end. */
    private boolean end(boolean reuse) {
        AsyncClientEndpoint endpoint;
        synchronized (this) {
            if (ended) {
                return false;
            }
            ended = true;
            endpoint = connection;
            connection = null;
        }
        if (endpoint != null && reuse) {
            endpoint.releaseAndReuse();
        } else if (endpoint != null) {
            endpoint.releaseAndDiscard();
        }
        return true;
    }

    @Override
    public void consumeResponse(
            org.apache.hc.core5.http.HttpResponse head,
            @Nullable EntityDetails entity,
            HttpContext context,
            FutureCallback<BufferedResponse> unused) {
        HttpHeaders headers = new HttpHeaders();
        for (Header header : head.getHeaders()) {
            headers.add(HttpHeaderName.fromString(header.getName()), header.getValue());
        }
        response = new BufferedResponse(request, head.getCode(), headers);
        reusable = DefaultConnectionReuseStrategy.INSTANCE.keepAlive(null, head, context);
        if (entity == null) {
            streamEnd(null);
        }
    }

    @Override
    public void informationResponse(org.apache.hc.core5.http.HttpResponse head, HttpContext context) {}

    @Override
    public void updateCapacity(CapacityChannel channel) throws IOException {
        channel.update(Integer.MAX_VALUE);
    }

    @Override
    public void consume(ByteBuffer data) throws IOException {
        requireNonNull(response).append(data);
    }

    @Override
    public void streamEnd(@Nullable List<? extends Header> trailers) {
        if (end(reusable)) {
            sink.success(requireNonNull(response));
        }
    }

    @Override
    public void failed(Exception failure) {
        fail(failure);
    }

    void fail(Throwable failure) {
        if (end(false)) {
            sink.error(failure);
        }
    }

    @Override
    public void releaseResources() {}
}
