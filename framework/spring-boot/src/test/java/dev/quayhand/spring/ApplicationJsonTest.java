package dev.quayhand.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.time.DayOfWeek;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.cfg.EnumFeature;
import tools.jackson.databind.json.JsonMapper;

class ApplicationJsonTest {
    private static final String GOOD = "{\"cents\":12,\"tip\":3,\"paid\":true,\"day\":\"MONDAY\",\"note\":\"\"}";
    private static final Payment PAYMENT = new Payment(12, 3L, true, DayOfWeek.MONDAY, "");

    private final ApplicationJson json = new ApplicationJson(new JsonMapper());

    record Payment(long cents, @Nullable Long tip, boolean paid, DayOfWeek day, String note) {}

    @Test
    void readsExactValuesAndEmptyText() throws IOException {
        assertThat(json.decode(GOOD.getBytes(UTF_8), Payment.class)).isEqualTo(PAYMENT);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            12       | 12.99         | cents
            12       | ""            | cents
            12       | 12,"cents":13 | cents
            3        | ""            | tip
            true     | 2             | paid
            "MONDAY" | 1             | day
            }        | }{}           | Trailing token
            """)
    void refusesWhatItWouldHaveToGuess(String good, String bad, String named) {
        assertThatIOException()
                .isThrownBy(() -> json.decode(GOOD.replace(good, bad).getBytes(UTF_8), Payment.class))
                .withMessageContaining(named);
    }

    @Test
    void readsEnumsAsNumbersIfItWritesThemSo() throws IOException {
        var numbering = new ApplicationJson(
                JsonMapper.builder().enable(EnumFeature.WRITE_ENUMS_USING_INDEX).build());

        assertThat(numbering.decode(numbering.encode(PAYMENT), Payment.class)).isEqualTo(PAYMENT);
    }
}
