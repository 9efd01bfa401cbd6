package dev.quayhand.storagequeue;

import com.azure.core.credential.TokenCredential;
import com.azure.core.http.HttpClient;
import com.azure.core.http.HttpPipeline;
import com.azure.core.http.HttpPipelineBuilder;
import com.azure.core.http.policy.AddDatePolicy;
import com.azure.core.http.policy.AzureSasCredentialPolicy;
import com.azure.core.http.policy.BearerTokenAuthenticationPolicy;
import com.azure.core.http.policy.HttpPipelinePolicy;
import com.azure.core.http.policy.UserAgentPolicy;
import com.azure.identity.DefaultAzureCredentialBuilder;
import com.azure.storage.common.policy.StorageSharedKeyCredentialPolicy;
import com.azure.storage.queue.QueueServiceAsyncClient;
import com.azure.storage.queue.QueueServiceClientBuilder;
import dev.quayhand.ConfigurationException;
import dev.quayhand.spi.ConnectionSpec;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Builds the SDK's client for a connection. No error quotes the connection, which may hold a key. */
final class Clients {
    private Clients() {}

    static QueueServiceAsyncClient connect(ConnectionSpec spec) {
        return connect(spec, ApacheHttp.shared());
    }

    static QueueServiceAsyncClient connect(ConnectionSpec spec, HttpClient http) {
        var builder = new QueueServiceClientBuilder().httpClient(http);
        String connection = spec.connection().strip();
        QueueServiceAsyncClient standard;
        try {
            if (connection.matches("(?s)\\w+\\s*=.*")) {
                builder.connectionString(tidied(connection));
            } else {
                useEndpoint(
                        builder, connection.contains("://") ? connection : "https://" + connection, spec.credential());
            }
            standard = builder.buildAsyncClient();
        } catch (IllegalArgumentException | IllegalStateException | NullPointerException e) {
            throw new ConfigurationException("The storage connection string is incomplete or malformed. It needs "
                    + "AccountName and AccountKey, or QueueEndpoint and SharedAccessSignature. Copy it whole from the "
                    + "portal, or give only the endpoint to sign in with Entra ID.");
        }
        return new QueueServiceClientBuilder()
                .endpoint(standard.getQueueServiceUrl())
                .pipeline(lean(standard.getHttpPipeline()))
                .buildAsyncClient();
    }

    /** The SDK refuses the spaces and line breaks that a pasted connection string picks up. */
    private static String tidied(String connection) {
        return Arrays.stream(connection.split(";"))
                .map(part -> part.strip().replaceFirst("\\s*=\\s*", "="))
                .filter(part -> !part.isEmpty())
                .map(Clients::withValidKey)
                .collect(Collectors.joining(";"));
    }

    /** The SDK would find a damaged key only when it signs, and every call would fail as if Azure were away. */
    private static String withValidKey(String part) {
        if (part.startsWith("AccountKey=")
                && Base64.getDecoder().decode(part.substring("AccountKey=".length())).length == 0) {
            throw new IllegalArgumentException("The key is empty");
        }
        return part;
    }

    private static void useEndpoint(QueueServiceClientBuilder builder, String endpoint, @Nullable Object credential) {
        URI uri;
        try {
            uri = new URI(endpoint).parseServerAuthority();
        } catch (URISyntaxException e) {
            throw new ConfigurationException(
                    "The storage endpoint is not a URL. Use https://ACCOUNT.queue.core.windows.net.");
        }
        if (uri.getHost() == null || uri.getHost().matches(".*\\.(blob|file|table|dfs)\\.core\\..*")) {
            throw new ConfigurationException(
                    "The endpoint is not a queue endpoint. Use https://ACCOUNT.queue.core.windows.net.");
        }
        builder.endpoint(endpoint);
        if (uri.getRawQuery() != null) {
            if (!uri.getRawQuery().matches("(.*&)?sig=.*")) {
                throw new ConfigurationException(
                        "The SAS URL has no 'sig'. Quote it, so that the shell keeps its '&'.");
            }
        } else if (!"https".equalsIgnoreCase(uri.getScheme())) {
            throw new ConfigurationException(
                    "Entra ID needs an https endpoint. For Azurite, use its connection string.");
        } else {
            builder.credential(new PatientCredential(tokenCredential(credential)));
        }
    }

    private static TokenCredential tokenCredential(@Nullable Object given) {
        return switch (given) {
            case null -> new DefaultAzureCredentialBuilder().build();
            case TokenCredential credential -> credential;
            default ->
                throw new ConfigurationException("The credential must be an Azure TokenCredential, but is a "
                        + given.getClass().getName() + ".");
        };
    }

    /** Keeps the SDK's signing and drops the rest: its retries outlast a lease, and its logging costs every message. */
    private static HttpPipeline lean(HttpPipeline standard) {
        List<HttpPipelinePolicy> policies = new ArrayList<>(List.of(new CarriageReturnPolicy()));
        for (int i = 0; i < standard.getPolicyCount(); i++) {
            HttpPipelinePolicy policy = standard.getPolicy(i);
            if (policy instanceof UserAgentPolicy
                    || policy instanceof AddDatePolicy
                    || policy instanceof StorageSharedKeyCredentialPolicy
                    || policy instanceof AzureSasCredentialPolicy
                    || policy instanceof BearerTokenAuthenticationPolicy) {
                policies.add(policy);
            }
        }
        return new HttpPipelineBuilder()
                .httpClient(standard.getHttpClient())
                .policies(policies.toArray(HttpPipelinePolicy[]::new))
                .build();
    }
}
