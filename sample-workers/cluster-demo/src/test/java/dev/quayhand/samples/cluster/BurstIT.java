package dev.quayhand.samples.cluster;

import static dev.quayhand.samples.cluster.SharedCluster.CLUSTER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.Collections;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/** The demo's own story. It runs alone, since the simulator knows of no failover. */
@Tag("cluster")
@Isolated
class BurstIT {
    @Test
    void goesFromZeroToSeveralAndBackAtTheCostThatWasPredicted() {
        try (Release release = new Release(CLUSTER, "jobs")) {
            Burst.Outcome outcome = new Burst(CLUSTER, release, System.out).run();

            assertThat(ClusterDemo.report(outcome, System.out)).isTrue();
            assertThat(outcome.replicaCounts()).startsWith(0).endsWith(0);
            assertThat(Collections.max(outcome.replicaCounts())).isGreaterThan(1);
            assertThat(release.backend().committed()).containsExactlyInAnyOrderElementsOf(release.sent());
            assertThat(outcome.predicted().podSeconds()).isCloseTo(outcome.podSeconds(), withinPercentage(20));
        }
    }
}
