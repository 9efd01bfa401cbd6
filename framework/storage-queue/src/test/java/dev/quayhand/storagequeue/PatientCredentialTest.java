package dev.quayhand.storagequeue;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.azure.core.credential.AccessToken;
import com.azure.core.credential.TokenRequestContext;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import reactor.core.publisher.Mono;

@Timeout(120)
class PatientCredentialTest {
    private static final TokenRequestContext REQUEST = new TokenRequestContext().addScopes("scope");

    private final CompletableFuture<AccessToken> replacement = new CompletableFuture<>();

    @Test
    void tokenNearItsEndStillServesWhileItsReplacementIsSlow() {
        PatientCredential credential = startingWith(token("old", 4));
        for (int i = 0; i < 3; i++) {
            assertThat(credential.getTokenSync(REQUEST).getToken()).isEqualTo("old");
        }

        replacement.complete(token("new", 60));

        await().atMost(Duration.ofMinutes(1))
                .until(() -> credential.getTokenSync(REQUEST).getToken().equals("new"));
    }

    @Test
    void expiredTokenIsNotServedAgain() {
        PatientCredential credential = startingWith(token("old", -1));
        credential.getTokenSync(REQUEST);

        CompletableFuture<AccessToken> next = credential.getToken(REQUEST).toFuture();
        assertThat(next).isNotDone();
        replacement.complete(token("new", 60));

        assertThat(next.join().getToken()).isEqualTo("new");
    }

    private PatientCredential startingWith(AccessToken first) {
        var tokens =
                List.of(CompletableFuture.completedFuture(first), replacement).iterator();
        return new PatientCredential(request -> Mono.just(tokens.next().join()));
    }

    private static AccessToken token(String text, int minutesLeft) {
        return new AccessToken(text, OffsetDateTime.now(ZoneOffset.UTC).plusMinutes(minutesLeft));
    }
}
