package dev.quayhand.autoscaler.controller.status;

import dev.quayhand.autoscaler.controller.cluster.PolicyResource;
import dev.quayhand.autoscaler.policy.Decision;
import dev.quayhand.autoscaler.policy.Learned;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.json.JsonMapper;

/** Reports one policy's outcomes in its status and its Events. It is not thread-safe. */
public final class StatusWriter {
    private static final Logger log = LoggerFactory.getLogger(StatusWriter.class);

    private final Publisher publisher;
    private final Duration quietPeriod;
    private volatile PolicyStatus latest;
    /** The write in progress or the last one, which gives what the cluster holds. */
    private CompletableFuture<PolicyStatus> written;

    private long writtenAt = System.nanoTime();

    /** A change in the figures alone is written once in {@code quietPeriod}, to spare etcd; any other at once. */
    public StatusWriter(Publisher publisher, PolicyResource policy, Duration quietPeriod) {
        this.publisher = publisher;
        this.quietPeriod = quietPeriod;
        latest = stored(policy);
        written = CompletableFuture.completedFuture(latest);
    }

    /** What this or an earlier controller learned. */
    public @Nullable Learned learned() {
        return latest.learned();
    }

    public void report(PolicyResource policy, Outcome outcome) {
        PolicyStatus before = latest;
        latest = next(policy, outcome);
        if (needsWriting()) {
            written = publisher.status(policy, () -> latest);
            writtenAt = System.nanoTime();
        }
        latest.conditions().forEach(now -> announce(policy, before.condition(now.type()), now));
        Outcome.Scaling scaling = outcome.scaling();
        if (scaling != null && scaling.resized()) {
            publisher.normal(
                    policy,
                    scaling.replicas() > scaling.before() ? "ScaledUp" : "ScaledDown",
                    "From " + scaling.before() + " to " + scaling.decision().explanation());
        }
    }

    private PolicyStatus next(PolicyResource policy, Outcome outcome) {
        Condition ready = outcome.ready();
        List<Condition> conditions = Stream.concat(Stream.of(ready), outcome.details().stream())
                .map(now -> latest.condition(now.type()).map(now::after).orElse(now))
                .toList();
        Outcome.Scaling scaling = outcome.scaling();
        if (scaling == null) {
            return new PolicyStatus(
                    policy.generation(),
                    null,
                    null,
                    null,
                    ready.reason(),
                    ready.message(),
                    latest.lastScaleTime(),
                    latest.learned(),
                    conditions);
        }
        Decision decision = scaling.decision();
        return new PolicyStatus(
                policy.generation(),
                scaling.replicas(),
                decision.replicas(),
                scaling.depth(),
                ready.holds() ? decision.reason().label() : ready.reason(),
                ready.holds() ? decision.explanation() : ready.message() + " " + decision.explanation(),
                scaling.resized() ? Condition.timestamp() : latest.lastScaleTime(),
                decision.memory().learned(),
                conditions);
    }

    private void announce(PolicyResource policy, Optional<Condition> before, Condition now) {
        Optional<Condition> fault = before.filter(earlier -> !earlier.holds());
        if (!now.holds() && !fault.map(Condition::message).equals(Optional.of(now.message()))) {
            publisher.warning(policy, now.reason(), now.message());
        } else if (now.holds() && fault.isPresent() && now.type().equals(Condition.READY)) {
            publisher.normal(policy, "Recovered", now.message());
        }
    }

    private boolean needsWriting() {
        return switch (written.state()) {
            case RUNNING -> false;
            case FAILED, CANCELLED -> true;
            case SUCCESS -> {
                boolean due = System.nanoTime() - writtenAt >= quietPeriod.toNanos();
                PolicyStatus stored = written.resultNow();
                yield due ? !latest.equals(stored) : !latest.essentials().equals(stored.essentials());
            }
        };
    }

    static PolicyStatus stored(PolicyResource policy) {
        try {
            return JsonMapper.shared().convertValue(policy.status(), PolicyStatus.class);
        } catch (JacksonException | IllegalArgumentException e) {
            log.warn("{}: the stored status is malformed, and will be replaced", policy);
            return PolicyStatus.EMPTY;
        }
    }
}
