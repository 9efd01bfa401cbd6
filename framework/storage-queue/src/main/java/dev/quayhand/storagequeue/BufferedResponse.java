package dev.quayhand.storagequeue;

import com.azure.core.http.HttpHeaderName;
import com.azure.core.http.HttpHeaders;
import com.azure.core.http.HttpRequest;
import com.azure.core.http.HttpResponse;
import com.azure.core.util.BinaryData;
import com.azure.core.util.CoreUtils;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import org.apache.hc.client5.http.async.methods.AbstractBinResponseConsumer;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.util.ByteArrayBuffer;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** A whole answer in memory, as the SDK reads it. */
final class BufferedResponse extends HttpResponse {
    private final int status;
    private final HttpHeaders headers;
    private final byte[] body;

    private BufferedResponse(HttpRequest request, int status, HttpHeaders headers, byte[] body) {
        super(request);
        this.status = status;
        this.headers = headers;
        this.body = body;
    }

    @Override
    public int getStatusCode() {
        return status;
    }

    @Override
    @Deprecated
    @SuppressWarnings("InlineMeSuggester") // It is the SDK's method, and abstract there.
    public String getHeaderValue(String name) {
        return headers.getValue(HttpHeaderName.fromString(name));
    }

    @Override
    public HttpHeaders getHeaders() {
        return headers;
    }

    @Override
    public Flux<ByteBuffer> getBody() {
        return Mono.fromSupplier(() -> ByteBuffer.wrap(body)).flux();
    }

    @Override
    public BinaryData getBodyAsBinaryData() {
        return BinaryData.fromBytes(body);
    }

    @Override
    public Mono<byte[]> getBodyAsByteArray() {
        return body.length == 0 ? Mono.empty() : Mono.just(body);
    }

    @Override
    public Mono<String> getBodyAsString() {
        return getBodyAsByteArray()
                .map(bytes -> CoreUtils.bomAwareToString(bytes, headers.getValue(HttpHeaderName.CONTENT_TYPE)));
    }

    @Override
    public Mono<String> getBodyAsString(Charset charset) {
        return getBodyAsByteArray().map(bytes -> new String(bytes, charset));
    }

    @Override
    public HttpResponse buffer() {
        return this;
    }

    /** Collects one answer. */
    static final class Reader extends AbstractBinResponseConsumer<HttpResponse> {
        /** Room for 32 messages of 64 KiB in which every character is escaped. */
        private static final int LARGEST_BODY = 16 << 20;

        private final HttpRequest request;
        private final HttpHeaders headers = new HttpHeaders();
        private final ByteArrayBuffer body = new ByteArrayBuffer(0);
        private int status;

        Reader(HttpRequest request) {
            this.request = request;
        }

        @Override
        protected void start(org.apache.hc.core5.http.HttpResponse head, @Nullable ContentType type) {
            status = head.getCode();
            for (Header header : head.getHeaders()) {
                headers.add(HttpHeaderName.fromString(header.getName()), header.getValue());
            }
        }

        @Override
        protected int capacityIncrement() {
            return Integer.MAX_VALUE;
        }

        @Override
        protected void data(ByteBuffer part, boolean last) throws IOException {
            if (body.length() + part.remaining() > LARGEST_BODY) {
                throw new IOException("The answer is larger than any that a queue gives");
            }
            body.append(part);
        }

        @Override
        protected HttpResponse buildResult() {
            return new BufferedResponse(request, status, headers, body.toByteArray());
        }

        @Override
        public void releaseResources() {}
    }
}
