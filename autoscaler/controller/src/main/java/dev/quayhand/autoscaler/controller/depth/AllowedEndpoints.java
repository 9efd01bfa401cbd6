package dev.quayhand.autoscaler.controller.depth;

import dev.quayhand.ConfigurationException;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The accounts that the operator lets each namespace read with the controller's own identity. */
public final class AllowedEndpoints {
    /**
     * A host, and perhaps a port and an account. It leaves out whatever two URL parsers could read differently, and
     * plain HTTP, which would show the token to the network.
     */
    private static final Pattern ENDPOINT =
            Pattern.compile("(?:(?:https|sb)://)?([a-z0-9.-]+(?::[0-9]+)?(?:/[a-z0-9]+)?)/?", Pattern.CASE_INSENSITIVE);

    private record Grant(String namespace, String account) {}

    private final Set<Grant> grants = new HashSet<>();

    /** @param grants each as {@code NAMESPACE=ENDPOINT} */
    public AllowedEndpoints(List<String> grants) {
        for (String grant : grants) {
            String[] parts = grant.split("=", 2);
            String account = Optional.of(parts)
                    .filter(both -> both.length == 2 && both[0].matches("[a-z0-9-]+"))
                    .flatMap(both -> accountOf(both[1]))
                    .orElseThrow(() -> new ConfigurationException("--allow-identity takes NAMESPACE=ENDPOINT, "
                            + "such as shop=https://shop.queue.core.windows.net, with no wildcard or key."));
            this.grants.add(new Grant(parts[0], account));
        }
    }

    boolean allows(String namespace, String connection) {
        return accountOf(connection)
                .filter(account -> grants.contains(new Grant(namespace, account)))
                .isPresent();
    }

    /** Whether the connection is a bare endpoint, which only an identity can read. */
    static boolean isEndpoint(String connection) {
        return accountOf(connection).isPresent();
    }

    private static Optional<String> accountOf(String connection) {
        Matcher matcher = ENDPOINT.matcher(connection);
        return matcher.matches()
                ? Optional.of(matcher.group(1).toLowerCase(Locale.ROOT).replaceFirst(":443$", ""))
                : Optional.empty();
    }
}
