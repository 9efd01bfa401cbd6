package dev.quayhand.storagequeue;

import com.azure.core.credential.AccessToken;
import com.azure.core.credential.TokenCredential;
import com.azure.core.credential.TokenRequestContext;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/**
 * Fetches tokens off the calling thread, since some credentials block, and lets a fetch outlive the call that began it.
 * Otherwise a credential that is slower than a call's deadline would never finish.
 */
final class PatientCredential implements TokenCredential {
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private final TokenCredential credential;
    private @Nullable CompletableFuture<AccessToken> unclaimed;

    PatientCredential(TokenCredential credential) {
        this.credential = credential;
    }

    @Override
    public Mono<AccessToken> getToken(TokenRequestContext request) {
        return Mono.fromFuture(() -> fetch(request), true).doOnTerminate(this::claim);
    }

    private synchronized CompletableFuture<AccessToken> fetch(TokenRequestContext request) {
        if (unclaimed == null) {
            unclaimed = Mono.defer(() -> credential.getToken(request))
                    .subscribeOn(Schedulers.boundedElastic())
                    .timeout(PATIENCE)
                    .toFuture();
        }
        return unclaimed;
    }

    private synchronized void claim() {
        unclaimed = null;
    }
}
