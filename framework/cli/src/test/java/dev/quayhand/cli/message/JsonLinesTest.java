package dev.quayhand.cli.message;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonLinesTest {
    private static List<String> read(byte[] file) throws IOException {
        var texts = new ArrayList<String>();
        JsonLines.read(new ByteArrayInputStream(file), line -> {
            assertThat(line.json().isMissingNode()).isFalse();
            texts.add(line.text());
        });
        return texts;
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void readsWhatWindowsSaves(String charset) throws IOException {
        byte[] file = "\uFEFF{\"é\": 1.10} \r\n\r\n\"🚢\"".getBytes(Charset.forName(charset));
        assertThat(read(file)).containsExactly("{\"é\": 1.10}", "\"🚢\"");
    }

    @Test
    void namesTheLineThatIsNotUtf8() {
        assertThatThrownBy(() -> read("{}\n\"é\"\n".getBytes(ISO_8859_1))).hasMessageContainingAll("line 2", "UTF-8");
    }

    @ParameterizedTest
    @ValueSource(strings = {"{", "{} {}", "{},", "plain words", "{'a':1}"})
    void namesTheLineThatIsNotOneValue(String line) {
        assertThatThrownBy(() -> read(("{}\n" + line).getBytes(UTF_8))).hasMessageContainingAll("line 2", "not JSON");
    }
}
