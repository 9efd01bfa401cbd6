package dev.quayhand.autoscaler.controller;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MainTest {
    /** Each of these is refused before the command looks for a cluster. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            run --namespace=a --all-namespaces       | not both
            run --lease-seconds=1                    | at least 3
            run --port=70000                         | from 0 to 65535
            run --allow-identity=shop                | NAMESPACE=ENDPOINT
            run --allow-identity=*=https://localhost | no wildcard
            run --namespcae=a                        | --namespace
            """)
    void aBadOptionIsNamed(String arguments, String advice) {
        StringWriter errors = new StringWriter();

        int exitCode = Main.commandLine().setErr(new PrintWriter(errors, true)).execute(arguments.split(" ", -1));

        assertThat(exitCode).isEqualTo(2);
        assertThat(errors.toString()).contains(advice).doesNotContain("\tat ");
    }
}
