package dev.quayhand.autoscaler.controller.workers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quayhand.autoscaler.policy.WorkerReport;
import dev.quayhand.autoscaler.policy.WorkerReport.Handler;
import java.util.List;
import org.junit.jupiter.api.Test;

class PodReportTest {
    @Test
    void podsWithAnOpenBreakerGoFirstAndThenTheIdlest() {
        assertThat(List.of(cost(0, true), cost(500, true), cost(0, false), cost(3, false)))
                .isSorted()
                .doesNotHaveDuplicates()
                .endsWith(0, 3);
    }

    private static int cost(int held, boolean breakerOpen) {
        Handler handler = new Handler("h", List.of("q"), 4, false, 0, 0, 0, held, 0, 0, 0, 0, 0L, breakerOpen, false);
        return new PodReport(TestPods.ready("a", 0, 1), new WorkerReport(1, "1", List.of(handler))).deletionCost();
    }
}
