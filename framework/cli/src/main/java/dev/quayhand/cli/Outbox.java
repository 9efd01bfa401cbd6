package dev.quayhand.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.quayhand.Encoding;
import dev.quayhand.EntityOptions;
import dev.quayhand.QueueException;
import dev.quayhand.cli.message.JsonLines.Line;
import dev.quayhand.cli.poison.Export;
import dev.quayhand.cli.work.Errors;
import dev.quayhand.cli.work.Spool;
import dev.quayhand.cli.work.Target;
import dev.quayhand.cli.work.Task;
import dev.quayhand.cli.work.UsageException;
import dev.quayhand.config.Connections;
import dev.quayhand.send.Shards;
import dev.quayhand.send.Shipment;
import dev.quayhand.spi.Destination;
import dev.quayhand.spi.OutgoingMessage;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Messages that have passed the service's checks and wait, on disk if they came from lines, until all have. */
final class Outbox implements AutoCloseable {
    private static final int MESSAGES_AT_ONCE = 1000;
    private static final int BYTES_AT_ONCE = 8 << 20;

    private record Waiting(int line, Supplier<OutgoingMessage> message) {}

    private final Shards shards;
    private final Destination destination;
    private final MessageOptions options;
    private final Encoding encoding;
    private final Spool spool = new Spool();
    private final List<Waiting> waiting = new ArrayList<>();
    private boolean allInSessions = true;

    Outbox(Connections connections, Target target, MessageOptions options) {
        this.shards = Shards.of(connections, target.toString());
        this.destination = target.transport().destination(target.queue());
        this.options = options;
        this.encoding = connections.encoding();
    }

    void add(byte[] body) {
        OutgoingMessage message = options.fresh(body, encoding);
        try {
            check(message);
        } catch (IllegalArgumentException e) {
            throw new UsageException(String.valueOf(e.getMessage()));
        }
        waiting.add(new Waiting(1, () -> message));
    }

    void add(Line line) {
        try {
            check(message(line));
        } catch (IllegalArgumentException | DateTimeException e) {
            throw line.refused(String.valueOf(e.getMessage()));
        }
        int number = line.number();
        Spool.Slot slot = spool.add(line.text());
        waiting.add(new Waiting(number, () -> message(new Line(number, spool.get(slot)))));
    }

    private OutgoingMessage message(Line line) {
        JsonNode json = line.json();
        return Export.isExport(json)
                ? options.exported(Export.content(json))
                : options.fresh(line.text().getBytes(UTF_8), encoding);
    }

    private void check(OutgoingMessage message) {
        allInSessions &= message.options().sessionId() != null;
        try {
            destination.check(message);
        } catch (QueueException e) {
            if (e.kind() != QueueException.Kind.INVALID) {
                throw e;
            }
            throw new IllegalArgumentException(Errors.describe(e).replace("Encoding.BASE64", "--base64"), e);
        }
    }

    /** What a new queue for these messages should be. One with sessions refuses a message that has none. */
    EntityOptions entityOptions() {
        return allInSessions ? EntityOptions.DEFAULTS.withSessions() : EntityOptions.DEFAULTS;
    }

    int size() {
        return waiting.size();
    }

    int lineNumber(int index) {
        return waiting.get(index).line();
    }

    /** Tells how many were sent, which is fewer than all only if the task was cancelled. */
    int send(Task task) {
        task.begin("Sending", size());
        int sent = 0;
        while (sent < size() && !task.isCancelled()) {
            var shipment = new Shipment(shards);
            int end = sent;
            for (long bytes = 0; end < size() && end - sent < MESSAGES_AT_ONCE && bytes < BYTES_AT_ONCE; end++) {
                OutgoingMessage message = waiting.get(end).message().get();
                shipment.add(() -> message);
                bytes += message.body().length;
            }
            send(shipment, sent, end);
            task.advance(end - sent);
            sent = end;
        }
        return sent;
    }

    private void send(Shipment shipment, int from, int end) {
        try {
            shipment.send();
        } catch (QueueException e) {
            String before = from == 0 ? "" : "Everything before line " + lineNumber(from) + " was sent. ";
            String range =
                    end - from == size() ? "" : "Of lines " + lineNumber(from) + " to " + lineNumber(end - 1) + ", ";
            String advice = e.kind() == QueueException.Kind.NOT_FOUND ? " To create it, pass --create." : "";
            throw new QueueException(e.kind(), before + range + Errors.describe(e) + advice, e);
        }
    }

    @Override
    public void close() {
        spool.close();
    }
}
