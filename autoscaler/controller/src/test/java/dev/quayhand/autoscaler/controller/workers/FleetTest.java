package dev.quayhand.autoscaler.controller.workers;

import static dev.quayhand.autoscaler.controller.workers.TestPods.evicted;
import static dev.quayhand.autoscaler.controller.workers.TestPods.ready;
import static dev.quayhand.autoscaler.controller.workers.TestPods.starting;
import static dev.quayhand.autoscaler.controller.workers.TestPods.terminating;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quayhand.autoscaler.policy.Pods;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class FleetTest {
    private final Fleet fleet = new Fleet();

    @Test
    void terminatingAndEndedPodsAreNeitherReadyNorStarting() {
        Pods pods =
                observe(ready("a", 0, 20), starting("b", 95), terminating(ready("c", 0, 1)), evicted(starting("d", 0)));

        assertThat(pods).isEqualTo(new Pods(2, 1, List.of(ofSeconds(5)), ofSeconds(20)));
    }

    @Test
    void aClockBehindTheServersGivesNoNegativeAge() {
        assertThat(observe(starting("a", 103)).startingAges()).containsExactly(ofSeconds(0));
    }

    @Test
    void oneSlowStartDoesNotMoveTheStartUpTime() {
        assertThat(observe(ready("a", 0, 10), ready("b", 0, 300), ready("c", 0, 12))
                        .startup())
                .isEqualTo(ofSeconds(12));
    }

    @Test
    void regainingReadinessIsNoStart() {
        assertThat(observe(ready("old", 0, 86_400)).startup()).isNull();

        observe(ready("a", 0, 10));
        observe(starting("a", 0));
        assertThat(observe(ready("a", 0, 90)).startup()).isEqualTo(ofSeconds(10));
    }

    @Test
    void theStartUpTimeOutlivesThePodsAndFollowsANewImage() {
        for (int i = 0; i < 20; i++) {
            observe(ready("slow" + i, 0, 60));
        }
        assertThat(observe().startup()).isEqualTo(ofSeconds(60));

        for (int i = 0; i < 4; i++) {
            observe(ready("quick" + i, 0, 0));
        }
        assertThat(observe().startup()).isEqualTo(ofSeconds(1));
    }

    private Pods observe(Pod... pods) {
        return fleet.observe(2, List.of(pods), Instant.ofEpochSecond(100));
    }
}
