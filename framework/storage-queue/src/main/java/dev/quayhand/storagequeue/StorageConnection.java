package dev.quayhand.storagequeue;

import dev.quayhand.ConfigurationException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * An account's queue endpoint and the way to sign in there. No error repeats the text it was read from.
 *
 * @param endpoint without a query or a final slash
 */
record StorageConnection(URI endpoint, Access access) {
    sealed interface Access {}

    record AccountKey(String account, String key) implements Access {
        @Override
        public String toString() {
            return "AccountKey[" + account + "]";
        }
    }

    record Sas(String query) implements Access {
        @Override
        public String toString() {
            return "Sas[hidden]";
        }
    }

    record EntraId() implements Access {}

    /** The account that Microsoft publishes for its emulators. */
    private static final AccountKey EMULATOR = new AccountKey(
            "devstoreaccount1",
            "Eby8vdM02xNOcqFlqUwJPLlmEtlCDXJ1OUzFT50uSRZ6IFsuFq2UVErCz4I6tq/K1SZFPTOtr/KBHBeksoGMGw==");

    private static final List<String> SETTINGS = List.of(
            "DefaultEndpointsProtocol",
            "AccountName",
            "AccountKey",
            "SharedAccessSignature",
            "EndpointSuffix",
            "UseDevelopmentStorage",
            "DevelopmentStorageProxyUri");
    private static final Pattern ENDPOINT_SETTING = Pattern.compile("(?i)(Queue|Blob|Table|File)(Secondary)?Endpoint");
    private static final Pattern URL = Pattern.compile("(?i)https?://.*", Pattern.DOTALL);
    private static final Pattern BARE_HOST = Pattern.compile("[\\w.-]+\\.queue\\.[\\w.-]+/?");
    private static final Pattern STORAGE_SETTING =
            Pattern.compile("(?i)(^|;)\\s*(Account(Name|Key)|(Queue|Blob)Endpoint|UseDevelopmentStorage)\\s*=");
    private static final Pattern OTHER_SERVICE = Pattern.compile("(?i)\\.(blob|table|file|dfs|web)\\.core\\.");

    static boolean recognises(String connection) {
        String text = clean(connection);
        return URL.matcher(text).matches()
                ? !text.toLowerCase(Locale.ROOT).contains(".servicebus.")
                : STORAGE_SETTING.matcher(text).find();
    }

    static StorageConnection parse(String connection) {
        String text = clean(connection);
        if (!URL.matcher(text).matches()) {
            return fromSettings(settings(text));
        }
        String[] parts = text.split("\\?", 2);
        return of(parts[0], parts.length == 2 ? sas(parts[1]) : new EntraId());
    }

    /** Secrets that pass through files and shells pick up byte order marks, line ends and quotes. */
    private static String clean(String connection) {
        String text = connection.replace("\uFEFF", "").strip().replaceFirst("(?s)^([\"'])(.*)\\1$", "$2");
        return BARE_HOST.matcher(text).matches() ? "https://" + text : text;
    }

    private static Map<String, String> settings(String text) {
        Map<String, String> settings = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        String[] parts = text.split(";", -1);
        for (int i = 0; i < parts.length; i++) {
            if (parts[i].isBlank()) {
                continue;
            }
            String[] pair = parts[i].split("=", 2);
            String name = pair[0].strip();
            boolean known = SETTINGS.stream().anyMatch(name::equalsIgnoreCase)
                    || ENDPOINT_SETTING.matcher(name).matches();
            if (pair.length < 2 || !known) {
                throw malformed("is malformed: its part " + (i + 1) + " is no known setting");
            }
            if (settings.put(name, pair[1].strip()) != null) {
                throw malformed("sets " + name + " twice");
            }
        }
        return settings;
    }

    private static StorageConnection fromSettings(Map<String, String> settings) {
        if (settings.containsKey("UseDevelopmentStorage")) {
            return emulator(settings);
        }
        String account = settings.get("AccountName");
        if (account != null && !account.matches("[A-Za-z0-9]{3,24}")) {
            throw malformed("has an AccountName that is not 3 to 24 letters and digits");
        }
        String endpoint = settings.get("QueueEndpoint");
        if (endpoint == null) {
            if (account == null) {
                throw malformed("has neither AccountName nor QueueEndpoint");
            }
            endpoint = settings.getOrDefault("DefaultEndpointsProtocol", "https") + "://" + account + ".queue."
                    + settings.getOrDefault("EndpointSuffix", "core.windows.net");
        }
        return of(endpoint, access(account, settings.get("AccountKey"), settings.get("SharedAccessSignature")));
    }

    private static StorageConnection emulator(Map<String, String> settings) {
        String proxy = settings.remove("DevelopmentStorageProxyUri");
        if (!"true".equalsIgnoreCase(settings.get("UseDevelopmentStorage")) || settings.size() > 1) {
            throw new ConfigurationException("UseDevelopmentStorage must be true and stand alone in the connection "
                    + "string. Remove it, or remove the other settings.");
        }
        URI host = uri(proxy == null ? "http://127.0.0.1" : proxy);
        return of(host.getScheme() + "://" + host.getHost() + ":10001/" + EMULATOR.account(), EMULATOR);
    }

    private static Access access(@Nullable String account, @Nullable String key, @Nullable String sas) {
        if (sas != null) {
            if (key != null) {
                throw malformed("has both AccountKey and SharedAccessSignature");
            }
            return sas(sas);
        }
        if (key == null) {
            throw new ConfigurationException("The Storage connection string has neither AccountKey nor "
                    + "SharedAccessSignature. Copy it again whole (in a shell, inside quotes) or, for Entra ID, "
                    + "give only the endpoint, as https://ACCOUNT.queue.core.windows.net.");
        }
        if (account == null) {
            throw malformed("has an AccountKey but no AccountName");
        }
        if (!isBase64(key)) {
            throw malformed("has an AccountKey that is not base64");
        }
        return new AccountKey(account.toLowerCase(Locale.ROOT), key);
    }

    private static boolean isBase64(String key) {
        try {
            return Base64.getDecoder().decode(key).length > 0;
        } catch (IllegalArgumentException e) {
            return false;
        }
    }

    private static Sas sas(String token) {
        String query = token.replaceFirst("^\\?", "");
        if (!query.matches("(.*&)?sig=[^&].*") || !query.matches("([\\w.~:/,=&+-]++|%\\p{XDigit}{2})*+")) {
            throw new ConfigurationException("The shared access signature has no sig field or is not URL-encoded. "
                    + "Copy it again whole. Quote it in a shell.");
        }
        // A bare plus in a query means a space, which no signature holds.
        return new Sas(query.replace("+", "%2B"));
    }

    private static StorageConnection of(String text, Access access) {
        URI endpoint = uri(text.replaceFirst("/+$", ""));
        Matcher other = OTHER_SERVICE.matcher(endpoint.getHost());
        if (other.find()) {
            throw new ConfigurationException("The Storage endpoint is that of the " + other.group(1)
                    + " service, not a queue endpoint. Use https://ACCOUNT.queue.core.windows.net.");
        }
        if (access instanceof EntraId && !endpoint.getScheme().equals("https")) {
            throw new ConfigurationException(
                    "Entra ID tokens are sent only over HTTPS. Use an https endpoint, or a connection string.");
        }
        return new StorageConnection(withoutQueue(endpoint), access);
    }

    /** The portal's URLs name a queue. An emulator, told apart by its port as in the SDK, has the account before it. */
    private static URI withoutQueue(URI endpoint) {
        String[] segments = endpoint.getRawPath().split("/", -1);
        boolean accountInPath =
                endpoint.getPort() != -1 && !endpoint.getHost().contains(".queue.") && segments.length > 1;
        return URI.create(
                endpoint.getScheme() + "://" + endpoint.getRawAuthority() + (accountInPath ? "/" + segments[1] : ""));
    }

    private static URI uri(String text) {
        try {
            URI uri = new URI(text);
            if (URL.matcher(text).matches()
                    && uri.getHost() != null
                    && uri.getPort() <= 65_535
                    && uri.getUserInfo() == null
                    && uri.getQuery() == null
                    && uri.getFragment() == null) {
                return new URI(
                        uri.getScheme().toLowerCase(Locale.ROOT),
                        null,
                        uri.getHost().toLowerCase(Locale.ROOT),
                        uri.getPort(),
                        uri.getPath(),
                        null,
                        null);
            }
        } catch (URISyntaxException e) {
            // Reported below without the exception, whose message repeats the text.
        }
        throw new ConfigurationException(
                "The Storage endpoint is not a URL of the form https://ACCOUNT.queue.core.windows.net. Correct it.");
    }

    private static ConfigurationException malformed(String fault) {
        return new ConfigurationException("The Storage connection string " + fault
                + ". Copy it again whole from the account's access keys (in a shell, inside quotes).");
    }
}
