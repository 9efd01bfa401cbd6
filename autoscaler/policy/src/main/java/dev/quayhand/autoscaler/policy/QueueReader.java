package dev.quayhand.autoscaler.policy;

import dev.quayhand.autoscaler.policy.Policy.Entity;
import dev.quayhand.autoscaler.policy.Policy.Goal;
import dev.quayhand.autoscaler.policy.Policy.MaxWait;
import dev.quayhand.autoscaler.policy.Policy.MessagesPerReplica;
import dev.quayhand.autoscaler.policy.Policy.Queue;
import dev.quayhand.autoscaler.policy.Policy.Secret;
import dev.quayhand.autoscaler.policy.ScalingPolicySpec.QueueSpec;
import dev.quayhand.autoscaler.policy.ScalingPolicySpec.SecretKey;
import dev.quayhand.autoscaler.policy.ScalingPolicySpec.ShardSpec;
import dev.quayhand.autoscaler.policy.ScalingPolicySpec.Transport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Checks a spec's queues, their connections and their goals. */
final class QueueReader {
    /** Service Bus's rule, the looser of the two. No segment starts with a dot, so a name cannot climb a URL's path. */
    private static final Pattern ENTITY = Pattern.compile("(?!.*/[./])[A-Za-z0-9]([-\\w./]{0,258}\\w)?");

    private static final Pattern STORAGE_QUEUE = Pattern.compile("(?!.*--)[a-z0-9][-a-z0-9]{1,61}[a-z0-9]");
    private static final Pattern SUBSCRIPTION = Pattern.compile("[A-Za-z0-9]([-\\w.]{0,48}\\w)?");
    private static final Pattern SECRET_KEY = Pattern.compile("[-\\w.]{1,253}");

    /** Leaves no room for user info, a query or a connection string, all of which hold secrets. */
    private static final Pattern ENDPOINT =
            Pattern.compile("((https|sb)://)?[A-Za-z0-9][-A-Za-z0-9.]{0,252}(:[0-9]{1,5})?(/[a-z0-9]{0,24})?");

    private static final Goal STAND_IN = new MessagesPerReplica(1, 0);

    private final Checks checks;
    private final Set<Entity> seen = new HashSet<>();
    private final Map<String, Integer> namesakes = new HashMap<>();

    QueueReader(Checks checks) {
        this.checks = checks;
    }

    List<Queue> read(ScalingPolicySpec spec) {
        if (spec.queues() == null || spec.queues().isEmpty()) {
            checks.missing("spec.queues", "List at least one queue, with its name and connectionSecret or endpoint.");
        }
        Goal shared = goal("spec", spec.maxWait(), spec.messagesPerReplica());
        if (shared == null
                && spec.queues() != null
                && spec.queues().stream()
                        .anyMatch(queue ->
                                queue != null && queue.maxWait() == null && queue.messagesPerReplica() == null)) {
            checks.missing(
                    "spec.maxWait",
                    "Say how long a message may wait, such as maxWait: 60s, or set messagesPerReplica.");
        }
        return checks.each("spec.queues", spec.queues(), (path, queue) -> queue(path, queue, shared));
    }

    private Queue queue(String path, QueueSpec spec, @Nullable Goal shared) {
        if (spec.subscription() != null) {
            checks.text(
                    path + ".subscription",
                    spec.subscription(),
                    SUBSCRIPTION,
                    "Use letters, digits, '-', '_' and '.'.");
            if (spec.transport() == Transport.STORAGE_QUEUE) {
                checks.reject(
                        path + ".subscription",
                        "exists only on Service Bus",
                        "Remove it, or set transport: service-bus.");
            }
        }
        if (spec.connectionSecret() == null && spec.endpoint() == null) {
            checks.missing(
                    path + ".connectionSecret",
                    "Add connectionSecret: {name: ..., key: ...}, or an endpoint for Entra ID.");
        }
        Entity first = entity(path, spec, new ShardSpec(spec.name(), spec.connectionSecret(), spec.endpoint()), null);
        List<Entity> entities = new ArrayList<>(List.of(first));
        entities.addAll(checks.each(path + ".shards", spec.shards(), (at, shard) -> entity(at, spec, shard, first)));

        // The same name may exist in two accounts.
        int namesake = namesakes.merge(first.path(), 1, Integer::sum);
        String name = namesake == 1 ? first.path() : first.path() + "#" + namesake;
        Goal own = goal(path, spec.maxWait(), spec.messagesPerReplica());
        return new Queue(name, List.copyOf(entities), activated(path, spec, own == null ? shared : own));
    }

    private Entity entity(String path, QueueSpec queue, ShardSpec spec, @Nullable Entity parent) {
        String name = queue.transport() == Transport.STORAGE_QUEUE
                ? checks.text(
                        path + ".name",
                        spec.name(),
                        STORAGE_QUEUE,
                        "Use 3 to 63 lower-case letters, digits and single hyphens.")
                : checks.text(
                        path + ".name",
                        spec.name(),
                        ENTITY,
                        "Give the queue's name: letters, digits, '-', '_', '.' and '/'.");
        Secret secret =
                spec.connectionSecret() == null ? null : secret(path + ".connectionSecret", spec.connectionSecret());
        String endpoint = spec.endpoint();
        if (endpoint != null && secret != null) {
            checks.reject(path + ".endpoint", "contradicts connectionSecret", "Keep one of them.");
        } else if (endpoint != null && !ENDPOINT.matcher(endpoint).matches()) {
            checks.reject(
                    path + ".endpoint",
                    "is not a plain HTTPS address",
                    "Write https://ACCOUNT.queue.core.windows.net or NAMESPACE.servicebus.windows.net."
                            + " Keys and SAS tokens belong in a connectionSecret.");
        } else if (endpoint == null && secret == null && parent != null) {
            secret = parent.connectionSecret();
            endpoint = parent.endpoint();
        }
        Transport transport = queue.subscription() == null ? queue.transport() : Transport.SERVICE_BUS;
        Entity entity = new Entity(name, queue.subscription(), transport, secret, endpoint);
        if (!seen.add(entity) && !name.isEmpty()) {
            checks.reject(path + ".name", "repeats a queue of this policy", "List each queue once.");
        }
        return entity;
    }

    private Secret secret(String path, SecretKey spec) {
        return new Secret(
                checks.objectName(path + ".name", spec.name(), "Secret"),
                checks.text(
                        path + ".key", spec.key(), SECRET_KEY, "Give the key within the Secret, such as connection."));
    }

    private @Nullable Goal goal(String path, @Nullable String maxWait, @Nullable Integer perReplica) {
        if (maxWait != null && perReplica != null) {
            checks.reject(
                    path + ".messagesPerReplica",
                    "contradicts maxWait",
                    "Keep maxWait for Quayhand workers, or messagesPerReplica for any other Deployment.");
        }
        if (maxWait != null) {
            return new MaxWait(
                    checks.duration(path + ".maxWait", maxWait, Duration.ofSeconds(1), Duration.ofMinutes(1)));
        }
        return perReplica == null
                ? null
                : new MessagesPerReplica(
                        checks.number(path + ".messagesPerReplica", perReplica, 1, Integer.MAX_VALUE, 1), 0);
    }

    private Goal activated(String queuePath, QueueSpec spec, @Nullable Goal goal) {
        String path = queuePath + ".activationThreshold";
        int threshold = checks.number(path, spec.activationThreshold(), 0, Integer.MAX_VALUE, 0);
        if (goal instanceof MessagesPerReplica perReplica) {
            return new MessagesPerReplica(perReplica.messages(), threshold);
        }
        if (goal != null && threshold > 0) {
            checks.reject(
                    path,
                    "contradicts maxWait, since a few messages would wait for ever",
                    "Remove it, or use messagesPerReplica.");
        }
        return goal == null ? STAND_IN : goal;
    }
}
