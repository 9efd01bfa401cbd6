package dev.quayhand.storagequeue;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quayhand.spi.polled.QueueService.Entry;
import dev.quayhand.spi.polled.QueueService.Leased;
import java.io.ByteArrayInputStream;
import java.time.Instant;
import javax.xml.parsers.DocumentBuilderFactory;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class MessageXmlTest {
    /** With the byte order mark that Azure may put first, and a field from some later version. */
    private static final String ANSWER = "\uFEFF" + """
            <?xml version="1.0" encoding="utf-8"?>
            <QueueMessagesList>
              <QueueMessage>
                <MessageId>id</MessageId>
                <InsertionTime>Sat, 02 Jan 2027 10:00:00 GMT</InsertionTime>
                <ExpirationTime>Fri, 31 Dec 9999 23:59:59 GMT</ExpirationTime>
                <PopReceipt>a+b=</PopReceipt>
                <TimeNextVisible>Sat, 02 Jan 2027 10:00:30 GMT</TimeNextVisible>
                <Later><Field/></Later>
                <DequeueCount>3</DequeueCount>
                TEXT
              </QueueMessage>
            </QueueMessagesList>
            """;

    @Property(seed = "1", tries = 300)
    void textSurvivesAnotherParserAndOurOwn(@ForAll("texts") String text) throws Exception {
        byte[] sent = MessageXml.write(text);
        String element = new String(sent, UTF_8).replaceAll("(?s)^.*?<QueueMessage>|</QueueMessage>$", "");

        assertThat(DocumentBuilderFactory.newDefaultInstance()
                        .newDocumentBuilder()
                        .parse(new ByteArrayInputStream(sent))
                        .getDocumentElement()
                        .getTextContent())
                .isEqualTo(text);
        assertThat(MessageXml.read(ANSWER.replace("TEXT", element).getBytes(UTF_8), MessageXml::leased))
                .containsExactly(new Leased(
                        new Entry("id", text, 3, Instant.parse("2027-01-02T10:00:00Z"), null),
                        "a+b=",
                        Instant.parse("2027-01-02T10:00:30Z")));
    }

    @Provide
    Arbitrary<String> texts() {
        return Arbitraries.of(
                        "a",
                        " ",
                        "\t",
                        "\r",
                        "\n",
                        "<",
                        "&",
                        "&#13;",
                        "]]>",
                        "\"",
                        "ż",
                        "😀",
                        "\u0085",
                        "\u2028",
                        "\uFEFF",
                        "x".repeat(3_999))
                .list()
                .ofMaxSize(12)
                .map(parts -> String.join("", parts));
    }
}
