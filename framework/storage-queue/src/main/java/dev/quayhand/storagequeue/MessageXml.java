package dev.quayhand.storagequeue;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.azure.storage.queue.models.QueueMessageItem;
import com.azure.xml.XmlReader;
import com.azure.xml.XmlToken;
import com.azure.xml.XmlWriter;
import dev.quayhand.spi.polled.QueueService.Entry;
import dev.quayhand.spi.polled.QueueService.Leased;
import dev.quayhand.spi.polled.QueueService.Sent;
import java.io.ByteArrayOutputStream;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import javax.xml.stream.XMLStreamException;

/** Messages to and from the XML of the Queue REST API, through the SDK's writer and model. */
final class MessageXml {
    /** The service gives a message that never expires the last second of this year. */
    private static final int NEVER = 9999;

    private MessageXml() {}

    static byte[] write(String text) throws XMLStreamException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream(text.length() + 128);
        try (XmlWriter xml = XmlWriter.toStream(bytes)) {
            xml.writeStartDocument()
                    .writeStartElement("QueueMessage")
                    .writeStringElement("MessageText", text)
                    .writeEndElement()
                    .flush();
        }
        // The writer leaves carriage returns bare, and XML would turn those into line feeds.
        return text.indexOf('\r') < 0
                ? bytes.toByteArray()
                : bytes.toString(UTF_8).replace("\r", "&#13;").getBytes(UTF_8);
    }

    /** The answers to a send, a peek and a receive are the same list, with more or fewer fields. */
    static <T> List<T> read(byte[] body, Function<QueueMessageItem, T> convert) throws XMLStreamException {
        try (XmlReader xml = XmlReader.fromBytes(body)) {
            return xml.readObject("QueueMessagesList", list -> {
                List<T> messages = new ArrayList<>();
                while (list.nextElement() == XmlToken.START_ELEMENT) {
                    messages.add(convert.apply(QueueMessageItem.fromXml(list)));
                }
                return messages;
            });
        }
    }

    static Entry entry(QueueMessageItem item) {
        OffsetDateTime expiry = item.getExpirationTime();
        return new Entry(
                id(item),
                requireNonNullElse(item.getBody(), "").toString(),
                (int) Math.min(item.getDequeueCount(), Integer.MAX_VALUE),
                item.getInsertionTime().toInstant(),
                expiry.getYear() >= NEVER ? null : expiry.toInstant());
    }

    static Leased leased(QueueMessageItem item) {
        return new Leased(
                entry(item),
                requireNonNull(item.getPopReceipt()),
                item.getTimeNextVisible().toInstant());
    }

    static Sent sent(QueueMessageItem item) {
        return new Sent(id(item), requireNonNull(item.getPopReceipt()));
    }

    private static String id(QueueMessageItem item) {
        return requireNonNull(item.getMessageId());
    }
}
