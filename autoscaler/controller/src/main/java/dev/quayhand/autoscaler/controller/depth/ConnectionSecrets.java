package dev.quayhand.autoscaler.controller.depth;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.quayhand.autoscaler.policy.Policy;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Base64;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Reads connections from Secrets, each by name. Watching them would need the right to list every Secret. */
public final class ConnectionSecrets {
    private record Reference(String namespace, String name, String key) {}

    private final BiFunction<String, String, @Nullable Secret> byNamespaceAndName;
    private final Cache<Reference, String> recent =
            Caffeine.newBuilder().expireAfterWrite(Duration.ofMinutes(1)).build();

    public ConnectionSecrets(KubernetesClient client) {
        this((namespace, name) ->
                client.secrets().inNamespace(namespace).withName(name).get());
    }

    ConnectionSecrets(BiFunction<String, String, @Nullable Secret> byNamespaceAndName) {
        this.byNamespaceAndName = byNamespaceAndName;
    }

    /** @throws UnreadableException if the Secret or its key is missing or forbidden */
    String get(String namespace, Policy.Secret secret) {
        Reference reference = new Reference(namespace, secret.name(), secret.key());
        String connection = recent.getIfPresent(reference);
        if (connection == null) {
            // Outside the cache's own loader, which holds a lock that other Secrets share.
            connection = fetch(reference);
            recent.put(reference, connection);
        }
        return connection;
    }

    /** Makes the next {@link #get} read the Secret again, as its key may have been rotated. */
    void forget(String namespace, Policy.Secret secret) {
        recent.invalidate(new Reference(namespace, secret.name(), secret.key()));
    }

    private String fetch(Reference reference) {
        Secret secret;
        try {
            secret = byNamespaceAndName.apply(reference.namespace(), reference.name());
        } catch (KubernetesClientException e) {
            throw e.getCode() == 403
                    ? new UnreadableException(
                            "SecretForbidden", "the autoscaler has no right to read Secret " + reference.name())
                    : new UnreadableException("SecretUnavailable", "Kubernetes gave no Secret " + reference.name());
        }
        if (secret == null) {
            throw new UnreadableException("SecretNotFound", "there is no Secret " + reference.name());
        }
        String encoded = secret.getData().get(reference.key());
        if (encoded == null) {
            throw new UnreadableException(
                    "SecretNotFound", "Secret " + reference.name() + " has no key " + reference.key());
        }
        // A Secret made from a file keeps the file's byte order mark and last line break.
        return new String(Base64.getDecoder().decode(encoded), StandardCharsets.UTF_8)
                .replace("\uFEFF", "")
                .strip();
    }
}
