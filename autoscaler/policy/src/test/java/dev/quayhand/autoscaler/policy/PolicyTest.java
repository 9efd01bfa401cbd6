package dev.quayhand.autoscaler.policy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.time.Duration;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PolicyTest {
    @Test
    void shardsInheritTheirQueuesConnection() {
        Policy policy = Cluster.policy("""
                maxWait: 1m30s
                queues:
                  - name: events
                    subscription: audit
                    connectionSecret: {name: bus, key: connection}
                    shards: [{name: events-2}, {name: events, endpoint: west.servicebus.windows.net}]
                """);
        Policy.Queue queue = policy.queues().getFirst();
        assertThat(queue.name()).isEqualTo("events/subscriptions/audit");
        assertThat(queue.goal()).isEqualTo(new Policy.MaxWait(Duration.ofSeconds(90)));
        Policy.Secret secret = new Policy.Secret("bus", "connection");
        assertThat(queue.entities()).extracting(Policy.Entity::connectionSecret).containsExactly(secret, secret, null);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            maxWait: 60                                                       | spec.maxWait
            maxWait: 0s                                                       | spec.maxWait
            messagesPerReplica: 5                                             | spec.messagesPerReplica
            minReplicas: 101                                                  | spec.minReplicas
            pausedReplicas: 2                                                 | spec.pausedReplicas
            scaleUp: {period: 1m}                                             | spec.scaleUp.period
            fallback: {replicas: 101}                                         | spec.fallback.replicas
            schedules: [{start: 0 25 * * *, end: 0 9 * * *, minReplicas: 1}]  | spec.schedules[0].start
            schedules: [{start: 0 8 30 2 *, end: 0 9 * * *, minReplicas: 1}]  | spec.schedules[0].start
            schedules: [{start: 0 9 * * *, end: 0 9 * * *, minReplicas: 1}]   | spec.schedules[0].end
            queues: []                                                        | spec.queues
            queues: [{name: a}]                                               | spec.queues[0].connectionSecret
            queues: [{name: a/../b, endpoint: x.y}]                           | spec.queues[0].name
            queues: [{name: Big, transport: storage-queue, endpoint: x.y}]    | spec.queues[0].name
            queues: [{name: a, endpoint: x.y, shards: [{name: a}]}]           | spec.queues[0].shards[0].name
            queues: [{name: a, endpoint: x.y, activationThreshold: 3}]        | spec.queues[0].activationThreshold
            queues: [{name: a, endpoint: 'https://x.y/?sig=hunter2'}]         | spec.queues[0].endpoint
            """)
    void namesTheFieldOfAFault(String line, String path) {
        String spec = (line.startsWith("queues") ? "" : Cluster.QUEUES)
                + (line.startsWith("maxWait") ? "" : "maxWait: 60s\n")
                + line;
        assertThatExceptionOfType(InvalidPolicyException.class)
                .isThrownBy(() -> Cluster.policy(spec))
                .withMessageNotContaining("hunter2")
                .satisfies(
                        e -> assertThat(e.problems()).extracting(Problem::path).containsExactly(path));
    }

    @Property(tries = 200, seed = "1")
    void readsBackEveryDurationThatItWrites(@ForAll @IntRange(max = 604_800_000) int millis) {
        for (Duration duration : new Duration[] {Duration.ofMillis(millis), Duration.ofMinutes(millis / 60_000)}) {
            assertThat(Durations.parse(Durations.format(duration))).contains(duration);
        }
    }
}
