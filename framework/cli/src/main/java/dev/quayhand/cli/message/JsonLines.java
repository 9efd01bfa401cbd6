package dev.quayhand.cli.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.quayhand.cli.work.UsageException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;

/** Reads JSON Lines in UTF-8, or in UTF-16 with a byte order mark as Windows PowerShell saves it. */
public final class JsonLines {
    /** No decoder yields half a surrogate pair, so it can mark where the bytes were bad. */
    private static final String BAD_BYTES = "\uDC00";

    /** One JSON value, and its text without the space around it. */
    public record Line(int number, String text) {
        public JsonNode json() {
            try {
                return Json.parse(text);
            } catch (JsonProcessingException e) {
                String column = e.getLocation() == null
                        ? ""
                        : " at column " + e.getLocation().getColumnNr();
                String why = e.getOriginalMessage().replaceFirst("(?s)(: | \\((start marker|bound as|for )).*", "");
                String advice = text.equals("[")
                        ? "To send the items of an array, convert it with: jq -c '.[]'"
                        : "Write one whole JSON value on each line.";
                throw refused("it is not JSON" + column + ": " + why + ". " + advice);
            }
        }

        public UsageException refused(String why) {
            return new UsageException("Nothing was sent, because of line " + number + ": " + why);
        }
    }

    private JsonLines() {}

    /** Passes on each line that is not blank. */
    public static void read(InputStream in, Consumer<Line> lines) throws IOException {
        BOMInputStream bytes = BOMInputStream.builder()
                .setInputStream(in)
                .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                .get();
        var decoder = Charset.forName(Objects.requireNonNullElse(bytes.getBOMCharsetName(), "UTF-8"))
                .newDecoder()
                .onMalformedInput(CodingErrorAction.REPLACE)
                .replaceWith(BAD_BYTES);
        var reader = new BufferedReader(new InputStreamReader(bytes, decoder));
        int number = 0;
        for (String text = reader.readLine(); text != null; text = reader.readLine()) {
            var line = new Line(++number, text.strip());
            if (text.indexOf(0) >= 0 || !UTF_8.newEncoder().canEncode(text)) {
                throw line.refused("it is not UTF-8 text. Save the file as UTF-8.");
            }
            if (!line.text().isEmpty()) {
                lines.accept(line);
            }
        }
    }
}
