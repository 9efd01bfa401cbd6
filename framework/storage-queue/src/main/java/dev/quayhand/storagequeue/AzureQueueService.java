package dev.quayhand.storagequeue;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.azure.core.http.HttpClient;
import com.azure.core.http.HttpHeaderName;
import com.azure.core.http.HttpResponse;
import dev.quayhand.QueueException;
import dev.quayhand.QueueException.Kind;
import dev.quayhand.spi.ConnectionSpec;
import dev.quayhand.spi.polled.QueueService;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import javax.xml.stream.XMLStreamException;
import org.jspecify.annotations.Nullable;

/** The operations of Azure Queue Storage, as requests of its REST API. */
final class AzureQueueService implements QueueService {
    private static final HttpHeaderName COUNT = HttpHeaderName.fromString("x-ms-approximate-messages-count");
    private static final HttpHeaderName RECEIPT = HttpHeaderName.fromString("x-ms-popreceipt");

    private final Caller caller;

    AzureQueueService(ConnectionSpec spec, HttpClient http, Duration deadline) {
        caller = new Caller(spec, http, deadline);
    }

    CompletableFuture<Void> deleteQueue(String queue) {
        return caller.call(Operation.DELETE_QUEUE, queue, "", null, AzureQueueService::nothing);
    }

    @Override
    public CompletableFuture<Void> create(String queue) {
        return caller.call(Operation.CREATE, queue, "", null, AzureQueueService::nothing);
    }

    @Override
    public CompletableFuture<Long> count(String queue) {
        return caller.call(
                Operation.COUNT, queue, "?comp=metadata", null, answer -> Long.valueOf(answer.getHeaderValue(COUNT)));
    }

    @Override
    public CompletableFuture<Sent> send(String queue, String text, Duration delay, @Nullable Duration timeToLive) {
        String query = "/messages?visibilitytimeout=" + delay.toSeconds() + "&messagettl="
                + (timeToLive == null ? -1 : Math.min(timeToLive.toSeconds(), Integer.MAX_VALUE));
        try {
            return caller.call(
                    Operation.SEND,
                    queue,
                    query,
                    MessageXml.write(text),
                    answer -> MessageXml.read(body(answer), MessageXml::sent).getFirst());
        } catch (XMLStreamException e) {
            return CompletableFuture.failedFuture(new QueueException(
                    Kind.INVALID, "The text has a character that XML forbids. Send it with the base64 encoding."));
        }
    }

    @Override
    public CompletableFuture<List<Entry>> peek(String queue, int max) {
        String query = "/messages?peekonly=true&numofmessages=" + max;
        return caller.call(
                Operation.PEEK, queue, query, null, answer -> MessageXml.read(body(answer), MessageXml::entry));
    }

    @Override
    public CompletableFuture<List<Leased>> receive(String queue, int max, Duration lease) {
        String query = "/messages?numofmessages=" + max + "&visibilitytimeout=" + lease.toSeconds();
        return caller.call(
                Operation.RECEIVE, queue, query, null, answer -> MessageXml.read(body(answer), MessageXml::leased));
    }

    @Override
    public CompletableFuture<String> update(String queue, String id, String receipt, Duration visibility) {
        String query = "&visibilitytimeout=" + visibility.toSeconds();
        return onMessage(
                Operation.UPDATE, queue, id, receipt, query, answer -> requireNonNull(answer.getHeaderValue(RECEIPT)));
    }

    @Override
    public CompletableFuture<Void> delete(String queue, String id, String receipt) {
        return onMessage(Operation.DELETE, queue, id, receipt, "", AzureQueueService::nothing);
    }

    @Override
    public void close() {
        caller.close();
    }

    private <T> CompletableFuture<T> onMessage(
            Operation operation, String queue, String id, String receipt, String query, Caller.Reader<T> reader) {
        if (id.isBlank() || id.startsWith(".")) {
            // A delete without an id is the request that clears the whole queue.
            return CompletableFuture.failedFuture(new QueueException(Kind.INVALID, "The message has no usable id."));
        }
        String message =
                "/messages/" + URLEncoder.encode(id, UTF_8) + "?popreceipt=" + URLEncoder.encode(receipt, UTF_8);
        return caller.call(operation, queue, message + query, null, reader);
    }

    private static byte[] body(HttpResponse answer) {
        return answer.getBodyAsBinaryData().toBytes();
    }

    @SuppressWarnings("NullAway") // Null is the only value of Void.
    private static Void nothing(HttpResponse answer) {
        return null;
    }
}
