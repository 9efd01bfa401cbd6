package dev.quayhand.autoscaler.controller.status;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quayhand.autoscaler.controller.cluster.PolicyResource;
import dev.quayhand.autoscaler.policy.Learned;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class StoredStatusTest {
    @Test
    void aStatusOfTheFirstReleaseOpensEvenWithFieldsOfALaterOne() {
        PolicyStatus status = stored("""
                {observedGeneration: 3, currentReplicas: 2, desiredReplicas: 2, depth: 9, reason: WaitTarget,
                 lastScaleTime: "2027-01-02T10:00:00Z", fromTheFuture: true,
                 learned: {startupSeconds: 17, jobs: [{queue: q, handler: h, seconds: 1.5, slotsPerPod: 4, sessions: false}]},
                 conditions: [{type: Ready, status: "True", reason: Active, message: m,
                               lastTransitionTime: "2027-01-02T09:00:00Z"}]}""");

        assertThat(status.learned())
                .isEqualTo(new Learned(17.0, List.of(new Learned.Job("q", "h", 1.5, 4, false)), null));
        assertThat(status.lastScaleTime()).isEqualTo("2027-01-02T10:00:00Z");
        assertThat(status.condition(Condition.READY).orElseThrow().holds()).isTrue();
    }

    @Test
    void aStatusKeepsTheCountOfDelayedMessages() {
        assertThat(stored("{learned: {hidden: {q: 110000}}}").learned())
                .isEqualTo(new Learned(null, null, Map.of("q", 110_000L)));
    }

    @Test
    void aMalformedStatusCountsAsNone() {
        assertThat(stored("{learned: {jobs: 3}}")).isEqualTo(PolicyStatus.EMPTY);
        assertThat(stored("{conditions: [{reason: Edited}]}")).isEqualTo(PolicyStatus.EMPTY);
    }

    @Test
    void aConditionKeepsItsTimeUntilItsStatusChanges() {
        Condition earlier = new Condition(Condition.READY, "False", "SecretNotFound", "", "2020-01-01T00:00:00Z");

        assertThat(Condition.of(Condition.READY, false, "QueueNotFound", "")
                        .after(earlier)
                        .lastTransitionTime())
                .isEqualTo(earlier.lastTransitionTime());
        assertThat(Condition.of(Condition.READY, true, "Active", "")
                        .after(earlier)
                        .lastTransitionTime())
                .isGreaterThan(earlier.lastTransitionTime());
    }

    private static PolicyStatus stored(String status) {
        String yaml = "kind: ScalingPolicy\nmetadata: {name: p, namespace: n}\nstatus: " + status;
        return StatusWriter.stored(
                new PolicyResource(new KubernetesSerialization().unmarshal(yaml, GenericKubernetesResource.class)));
    }
}
