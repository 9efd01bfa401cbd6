package dev.quayhand.cloudevents;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quayhand.Codec;
import dev.quayhand.ConfigurationException;
import dev.quayhand.Encoding;
import dev.quayhand.QueueHandler;
import dev.quayhand.Queues;
import dev.quayhand.testing.TestWorker;
import java.io.IOException;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class CustomCodecTest {
    private final List<Reading> stored = new ArrayList<>();

    @RegisterExtension
    final TestWorker worker = TestWorker.of(this);

    record Reading(String sensor, double value) {}

    static final class CsvCodec implements Codec {
        @Override
        public Object decode(byte[] body, Type type) throws IOException {
            String[] cells = new String(body, UTF_8).split(",", -1);
            if (cells.length != 2) {
                throw new IOException("Expected 2 cells, found " + cells.length);
            }
            return new Reading(cells[0], Double.parseDouble(cells[1]));
        }

        @Override
        public byte[] encode(Object value) {
            Reading reading = (Reading) value;
            return (reading.sensor() + "," + reading.value()).getBytes(UTF_8);
        }

        @Override
        public String contentType() {
            return "text/csv";
        }

        @Override
        public void check(Type type) {
            if (type != Reading.class) {
                throw new ConfigurationException("CsvCodec reads only a Reading.");
            }
        }
    }

    @QueueHandler(queue = "readings", codec = CsvCodec.class)
    void store(Reading reading) {
        stored.add(reading);
    }

    @Test
    void aHandlerAndASenderShareAFormat() {
        try (Queues queues = worker.queues()) {
            queues.sender("readings", Reading.class).withCodec(new CsvCodec()).send(new Reading("roof", 3.5));
        }
        assertThat(worker.remaining("readings")).containsExactly("roof,3.5");
        worker.runUntilIdle();

        assertThat(stored).containsExactly(new Reading("roof", 3.5));
    }

    @Test
    void base64IsRemovedBeforeTheCodecSeesABody() {
        worker.set("handlers.readings.encoding", Encoding.BASE64).send("readings", "cm9vZiwzLjU=");
        worker.runUntilIdle();

        assertThat(stored).containsExactly(new Reading("roof", 3.5));
    }

    @Test
    void whatTheCodecRefusesIsPoisonedAtOnceInItsWords() {
        worker.send("readings", "roof");
        worker.runUntilIdle();

        assertThat(worker.poisoned("readings")).singleElement().satisfies(poisoned -> {
            assertThat(poisoned.cause().description()).isEqualTo("Expected 2 cells, found 1");
            assertThat(poisoned.cause().attempts()).isOne();
        });
    }

    @Test
    void startUpRefusesATypeThatTheCodecCannotRead() {
        worker.codec(new CsvCodec()).add(new Object() {
            @QueueHandler(queue = "counts")
            void count(Integer count) {
                stored.add(new Reading("count", count));
            }
        });

        assertThatThrownBy(worker::runUntilIdle).hasMessageContainingAll("count", "reads only a Reading");
    }

    @Test
    void startUpRefusesASettingThatNamesNoCodec() {
        worker.set("handlers.readings.codec", "java.lang.String");

        assertThatThrownBy(worker::runUntilIdle).hasMessageContaining("'java.lang.String', which is no Codec");
    }
}
