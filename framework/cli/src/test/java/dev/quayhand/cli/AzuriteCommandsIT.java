package dev.quayhand.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.azure.storage.common.sas.AccountSasPermission;
import com.azure.storage.common.sas.AccountSasResourceType;
import com.azure.storage.common.sas.AccountSasService;
import com.azure.storage.common.sas.AccountSasSignatureValues;
import com.azure.storage.queue.QueueServiceClientBuilder;
import dev.quayhand.fixtures.storage.Azurite;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import org.junit.jupiter.api.Test;

class AzuriteCommandsIT extends CommandsContract {
    @Override
    String connection() {
        return Azurite.shared().connectionString();
    }

    private Cli withSas(String permissions) {
        var account =
                new QueueServiceClientBuilder().connectionString(connection()).buildClient();
        String sas = account.generateAccountSas(new AccountSasSignatureValues(
                OffsetDateTime.now(ZoneOffset.UTC).plusDays(1),
                AccountSasPermission.parse(permissions),
                AccountSasService.parse("q"),
                AccountSasResourceType.parse("sco")));
        return Cli.on("QueueEndpoint=" + account.getQueueServiceUrl() + ";SharedAccessSignature=" + sas);
    }

    @Test
    void doctorNamesEachMissingRight() {
        poison("bad");
        assertThat(withSas("raup").ok("doctor", queue, "--format=json").column("/status"))
                .containsOnly("ok");
        assertThat(withSas("rap").run("doctor", queue).exits(1).out())
                .contains("update (u)")
                .doesNotContain("add (a)", "process (p)", "sig=");
        assertThat(withSas("ru").run("doctor", queue).exits(1).out()).contains("add (a)", "process (p)");
    }

    @Test
    void readsPastTheFirst32AndLeavesThemVisible() {
        poison(Poisons.bodies(40).toArray(String[]::new));
        for (int i = 0; i < 2; i++) {
            var listed = cli.ok("poison", "list", queue, "--format", "json");
            assertThat(listed.column("/body")).containsExactlyInAnyOrderElementsOf(Poisons.bodies(40));
            assertThat(listed.column("/cause/reason")).containsOnly("FAILED");
        }
        cli.ok("poison", "replay", queue, "--all");
        assertThat(cli.ok("depth", queue, queue + "-poison", queue + "-causes", "--format", "json")
                        .column("/active"))
                .containsExactly("40", "0", "0");
    }
}
