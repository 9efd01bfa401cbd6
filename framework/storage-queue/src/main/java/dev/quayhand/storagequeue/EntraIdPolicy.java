package dev.quayhand.storagequeue;

import com.azure.core.credential.AccessToken;
import com.azure.core.credential.TokenCredential;
import com.azure.core.credential.TokenRequestContext;
import com.azure.core.http.HttpHeaderName;
import com.azure.core.http.HttpPipelineCallContext;
import com.azure.core.http.HttpPipelineNextPolicy;
import com.azure.core.http.HttpResponse;
import com.azure.core.http.policy.HttpPipelinePolicy;
import com.azure.identity.DefaultAzureCredentialBuilder;
import dev.quayhand.QueueException;
import dev.quayhand.QueueException.Kind;
import dev.quayhand.spi.Futures;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * Adds an Entra ID token, which it replaces in the background before it expires. The SDK's own policy makes a request,
 * perhaps a renewal, wait for the replacement, and lets a server's challenge choose what the next token is for.
 */
final class EntraIdPolicy implements HttpPipelinePolicy {
    private static final String SCOPE = "https://storage.azure.com/.default";
    private static final Duration REFRESH_AHEAD = Duration.ofMinutes(5);
    private static final Duration BETWEEN_REFRESHES = Duration.ofSeconds(10);
    private static final int LONGEST_FETCH_SECONDS = 60;
    private static final int LONGEST_REASON = 1_500;

    /** The SDK's default chain, built at first use. The SDK's default executor would run it on virtual threads. */
    private static final class DefaultChain {
        static final TokenCredential CREDENTIAL = new DefaultAzureCredentialBuilder()
                .httpClient(SharedHttpClient.INSTANCE)
                .executorService(Background.BLOCKING)
                .build();
    }

    private final @Nullable TokenCredential credential;
    private @Nullable AccessToken token;
    private @Nullable CompletableFuture<AccessToken> fetch;
    private Instant nextRefresh = Instant.MIN;

    /** A null credential selects the default chain. */
    EntraIdPolicy(@Nullable TokenCredential credential) {
        this.credential = credential;
    }

    @Override
    public Mono<HttpResponse> process(HttpPipelineCallContext context, HttpPipelineNextPolicy next) {
        // One request's deadline must not cancel the fetch that others wait for.
        return Mono.fromFuture(token(), true).flatMap(current -> {
            context.getHttpRequest().setHeader(HttpHeaderName.AUTHORIZATION, "Bearer " + current.getToken());
            return next.process();
        });
    }

    synchronized boolean awaitsToken() {
        return token == null || token.isExpired();
    }

    private synchronized CompletableFuture<AccessToken> token() {
        AccessToken current = token;
        if (current == null || current.isExpired()) {
            return fetch();
        }
        if (Instant.now().isAfter(nextRefresh)) {
            nextRefresh = Instant.now().plus(BETWEEN_REFRESHES);
            var unused = fetch();
        }
        return CompletableFuture.completedFuture(current);
    }

    private CompletableFuture<AccessToken> fetch() {
        if (fetch == null || fetch.isDone()) {
            fetch = CompletableFuture.supplyAsync(this::request, Background.BLOCKING)
                    .orTimeout(LONGEST_FETCH_SECONDS, TimeUnit.SECONDS)
                    .exceptionally(failure -> {
                        throw explain(Futures.unwrap(failure));
                    });
        }
        return fetch;
    }

    private AccessToken request() {
        AccessToken fresh = (credential == null ? DefaultChain.CREDENTIAL : credential)
                .getTokenSync(new TokenRequestContext().addScopes(SCOPE));
        Instant due = fresh.getRefreshAt() != null
                ? fresh.getRefreshAt().toInstant()
                : fresh.getExpiresAt().toInstant().minus(REFRESH_AHEAD);
        synchronized (this) {
            token = fresh;
            nextRefresh = due.isAfter(nextRefresh) ? due : nextRefresh;
        }
        return fresh;
    }

    private static QueueException explain(Throwable failure) {
        if (failure instanceof QueueException known) {
            return known;
        }
        if (failure instanceof TimeoutException || Failures.causedBy(failure, IOException.class)) {
            return new QueueException(Kind.UNAVAILABLE, "Entra ID could not be reached for a token.");
        }
        Throwable root = failure.getCause() == null ? failure : failure.getCause();
        String reason = String.valueOf(root.getMessage()).replaceAll("\\s+", " ");
        return new QueueException(
                Kind.DENIED,
                "there is no Entra ID token. Set up workload identity or a managed identity, or run az login. "
                        + "The credential said: " + reason.substring(0, Math.min(reason.length(), LONGEST_REASON)));
    }
}
