package dev.quayhand.storagequeue;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.azure.core.credential.AzureSasCredential;
import com.azure.core.credential.TokenCredential;
import com.azure.core.http.HttpClient;
import com.azure.core.http.HttpHeaderName;
import com.azure.core.http.HttpPipeline;
import com.azure.core.http.HttpPipelineBuilder;
import com.azure.core.http.HttpRequest;
import com.azure.core.http.HttpResponse;
import com.azure.core.http.policy.AddDatePolicy;
import com.azure.core.http.policy.AzureSasCredentialPolicy;
import com.azure.core.http.policy.HttpPipelinePolicy;
import com.azure.storage.common.StorageSharedKeyCredential;
import com.azure.storage.common.policy.StorageSharedKeyCredentialPolicy;
import com.azure.storage.queue.QueueServiceVersion;
import dev.quayhand.ConfigurationException;
import dev.quayhand.QueueException;
import dev.quayhand.spi.ConnectionSpec;
import dev.quayhand.storagequeue.StorageConnection.AccountKey;
import dev.quayhand.storagequeue.StorageConnection.EntraId;
import dev.quayhand.storagequeue.StorageConnection.Sas;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import javax.xml.stream.XMLStreamException;
import org.jspecify.annotations.Nullable;
import reactor.core.Disposable;
import reactor.core.Disposables;

/** Makes one account's calls through the SDK's pipeline: one try each, under a deadline that includes any wait. */
final class Caller {
    /** Reads a successful answer. */
    interface Reader<T> {
        T read(HttpResponse answer) throws XMLStreamException;
    }

    /** Not the newest, which reaches sovereign clouds and emulators late. These operations are the same in both. */
    static final QueueServiceVersion API_VERSION = QueueServiceVersion.V2025_01_05;

    private static final HttpHeaderName VERSION = HttpHeaderName.fromString("x-ms-version");

    private final StorageConnection connection;
    private final HttpPipelinePolicy signer;
    private final HttpPipeline pipeline;
    private final Duration deadline;
    // Apart, so that neither a renewal nor a delete ever waits behind a flood of another kind.
    private final Lane updates = lane(128);
    private final Lane deletes = lane(256);
    private final Lane sends = lane(256);
    private final Lane reads = lane(128);
    private volatile boolean closed;

    Caller(ConnectionSpec spec, HttpClient http, Duration deadline) {
        connection = StorageConnection.parse(spec.connection());
        signer = switch (connection.access()) {
            case AccountKey key ->
                new StorageSharedKeyCredentialPolicy(new StorageSharedKeyCredential(key.account(), key.key()));
            case Sas sas -> new AzureSasCredentialPolicy(new AzureSasCredential(sas.query()), false);
            case EntraId entra -> new EntraIdPolicy(tokenCredential(spec.credential()));
        };
        pipeline = new HttpPipelineBuilder()
                .httpClient(http)
                .policies(new AddDatePolicy(), signer)
                .build();
        this.deadline = deadline;
    }

    private static Lane lane(int maxOpen) {
        return new Lane(maxOpen, System::nanoTime, (delay, task) -> {
            var unused = Background.after(delay, task);
        });
    }

    private static @Nullable TokenCredential tokenCredential(@Nullable Object credential) {
        if (credential == null || credential instanceof TokenCredential) {
            return (TokenCredential) credential;
        }
        throw new ConfigurationException("The credential is a "
                + credential.getClass().getName() + ". Pass a com.azure.core.credential.TokenCredential.");
    }

    /** @param rest the escaped path and query after the queue's name */
    <T> CompletableFuture<T> call(
            Operation operation, String queue, String rest, byte @Nullable [] body, Reader<T> reader) {
        Failures failures = new Failures(connection, operation, queue);
        if (closed) {
            return CompletableFuture.failedFuture(failures.closed());
        }
        HttpRequest request = new HttpRequest(
                        operation.method, connection.endpoint() + "/" + URLEncoder.encode(queue, UTF_8) + rest)
                .setHeader(VERSION, API_VERSION.getVersion())
                .setHeader(HttpHeaderName.USER_AGENT, "quayhand");
        if (body == null) {
            request.setHeader(HttpHeaderName.CONTENT_LENGTH, "0");
        } else {
            request.setBody(body).setHeader(HttpHeaderName.CONTENT_TYPE, "application/xml");
        }
        Lane lane = switch (operation) {
            case UPDATE -> updates;
            case DELETE -> deletes;
            case SEND -> sends;
            case CREATE, DELETE_QUEUE, COUNT, PEEK, RECEIVE -> reads;
        };
        return new Call<>(operation, request, reader, failures, lane).start();
    }

    /** Calls under way still end by themselves. Connections are shared, and close when they have been idle. */
    void close() {
        closed = true;
    }

    private final class Call<T> implements Lane.Entrant {
        private final CompletableFuture<T> result = new CompletableFuture<>();
        private final Disposable.Swap exchange = Disposables.swap();
        private final long startedAt = System.nanoTime();
        private final Operation operation;
        private final HttpRequest request;
        private final Reader<T> reader;
        private final Failures failures;
        private final Lane lane;
        private @Nullable Future<?> timer;
        private Lane.@Nullable Place place;
        private boolean ended;

        Call(Operation operation, HttpRequest request, Reader<T> reader, Failures failures, Lane lane) {
            this.operation = operation;
            this.request = request;
            this.reader = reader;
            this.failures = failures;
            this.lane = lane;
        }

        CompletableFuture<T> start() {
            synchronized (this) {
                timer = Background.after(deadline, this::timeOut);
            }
            lane.join(this);
            return result;
        }

        /** A call that waited most of its time is not sent: cut short, it would lose its connection and any receipt. */
        @Override
        public boolean gaveUp() {
            return System.nanoTime() - startedAt > deadline.toNanos() / 4 * 3;
        }

        @Override
        public void enter(Lane.Place turn) {
            boolean inTime;
            synchronized (this) {
                inTime = !ended;
                place = turn;
            }
            if (inTime) {
                exchange.update(
                        pipeline.send(request).subscribe(this::answered, error -> fail(failures.unanswered(error))));
            } else {
                turn.leave(false);
            }
        }

        private void answered(HttpResponse answer) {
            if (!end(true)) {
                return;
            }
            // A create gets 409 if the queue exists with metadata, which is as good.
            boolean exists = operation == Operation.CREATE && Failures.isQueueAlreadyExists(answer);
            try {
                if (operation.succeeded(answer.getStatusCode()) || exists) {
                    result.complete(reader.read(answer));
                } else {
                    result.completeExceptionally(failures.refused(answer));
                }
            } catch (XMLStreamException | RuntimeException e) {
                result.completeExceptionally(failures.unreadable());
            }
        }

        private void timeOut() {
            exchange.dispose();
            fail(failures.timedOut(deadline, signer instanceof EntraIdPolicy entra && entra.awaitsToken()));
        }

        private void fail(QueueException failure) {
            if (end(false)) {
                result.completeExceptionally(failure);
            }
        }

        /** Whether this was the first of the answer, a failure and the deadline. */
        private boolean end(boolean answered) {
            Lane.Place held;
            synchronized (this) {
                if (ended) {
                    return false;
                }
                ended = true;
                held = place;
                if (timer != null) {
                    timer.cancel(false);
                }
            }
            if (held != null) {
                held.leave(answered);
            }
            return true;
        }
    }
}
