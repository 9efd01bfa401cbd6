package dev.quayhand.autoscaler.policy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quayhand.autoscaler.policy.WorkerReport.Handler;
import dev.quayhand.autoscaler.policy.WorkerTally.Scrape;
import dev.quayhand.autoscaler.policy.Workers.Capacity;
import dev.quayhand.autoscaler.policy.Workers.Progress;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.json.JsonMapper;

class WorkerTallyTest {
    private final Policy policy = Cluster.policy(Cluster.QUEUES + "maxWait: 60s");
    private final WorkerTally tally = new WorkerTally();

    private static WorkerReport report(String instance, int completed) {
        return JsonMapper.shared().readValue("""
                {"version":1,"instance":"%s","handlers":[{"name":"place","queues":["orders"],"slots":16,"batchSize":1,
                "sessions":false,"running":3,"inFlight":5,"delayed":4,"held":0,"busySeconds":%d,"completed":%d,"failed":0,
                "poisoned":1,"breakerOpen":false,"paused":false}]}""".formatted(instance, 2 * completed, completed), WorkerReport.class);
    }

    private Workers update(Scrape... scrapes) {
        return tally.update(policy, List.of(scrapes)).get("orders");
    }

    @Test
    void countsTheWorkOfTerminatingPodsButNotTheirSlots() {
        update(new Scrape("a", true, report("1", 100)), new Scrape("b", true, report("2", 500)));
        assertThat(update(
                        new Scrape("a", true, report("1", 110)),
                        new Scrape("b", false, report("2", 505)),
                        new Scrape("c", true, null)))
                .isEqualTo(new Workers(
                        "place", new Capacity(1, 1, 16, 3, 0, 0, false), 10, 0, 8, new Progress(30, 15, 0, 0)));
    }

    @Test
    void takesNoProgressFromAFirstSightOrARestartedProcess() {
        assertThat(update(new Scrape("a", true, report("1", 100))).progress()).isEqualTo(Progress.NONE);
        assertThat(update(new Scrape("a", true, report("2", 900))).progress()).isEqualTo(Progress.NONE);
    }

    @Test
    void countsSnoozesAndEachPoisonedRunOnce() {
        update(pod(handler("a", "orders", 0, 0, 0, 0, false)));
        assertThat(update(pod(handler("a", "orders", 0, 2, 7, 30, false))).progress())
                .isEqualTo(new Progress(0, 5, 2, 30));
    }

    @Test
    void combinesTheHandlersOfOneQueueName() {
        Workers workers = update(pod(
                handler("eu", "orders", 0, 0, 0, 0, true),
                handler("us", "orders", 3, 0, 0, 0, false),
                handler("other", "invoices", 4, 0, 0, 0, false)));

        assertThat(workers).isEqualTo(new Workers("eu", new Capacity(1, 0, 8, 3, 0, 0, false), 3, 0, 0, Progress.NONE));
    }

    private static Handler handler(
            String name, String queue, int running, long failed, long poisoned, long snoozed, boolean open) {
        return new Handler(
                name, List.of(queue), 4, false, running, running, 0, 0, 0, 0, failed, poisoned, snoozed, open, false);
    }

    private static Scrape pod(Handler... handlers) {
        return new Scrape("a", true, new WorkerReport(1, "1", List.of(handlers)));
    }

    @Test
    void leavesOutAQueueOnWhichNobodyReports() {
        assertThat(update(new Scrape("a", true, null))).isNull();
    }

    @Test
    void refusesNegativeCounts() {
        assertThatThrownBy(() -> report("1", -1)).hasMessageContaining("out of range");
    }
}
