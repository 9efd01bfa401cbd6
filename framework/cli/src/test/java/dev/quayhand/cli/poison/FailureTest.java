package dev.quayhand.cli.poison;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FailureTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            Order 1234 is late                                  | Order … is late
            No row 0b6f3a52-8c1d-4e07-9a44-6f2d1c7be913.        | No row ….
            Connect to 10.0.3.7:5432 failed                     | Connect to … failed
            Unknown sku "red-shoe" in 'basket'                  | Unknown sku … in …
            Can't mail ann.lee@example.org, won't retry         | Can't mail …, won't retry
            Payments answered HTTP 503 after 30001ms            | Payments answered HTTP 503 after …
            Failed with status code: 429                        | Failed with status code: 429
            Syntax error 0b6f3a52-8c1d                          | Syntax error …
            At 2026-03-01T02:30:07.120Z                         | At …
            """)
    void aPatternKeepsTheFaultAndDropsTheParticulars(String description, String pattern) {
        assertThat(new Failure("FAILED", description, null).pattern()).isEqualTo(pattern);
    }
}
