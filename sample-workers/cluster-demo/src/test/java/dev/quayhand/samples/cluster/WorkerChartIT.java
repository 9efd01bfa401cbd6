package dev.quayhand.samples.cluster;

import static dev.quayhand.samples.cluster.SharedCluster.CLUSTER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quayhand.QueueHandler;
import dev.quayhand.Worker;
import dev.quayhand.fixtures.cluster.Image;
import dev.quayhand.fixtures.cluster.LocalPod;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What only an API server or a running worker can say about the worker chart. */
@Tag("cluster")
class WorkerChartIT {
    /** Has a timeout that the chart cannot see. */
    public static final class SlowWorker {
        @QueueHandler(queue = "slow", name = "jobs", timeout = "2h")
        public void run(String job) {}

        public static void main(String[] args) {
            Worker.of(new SlowWorker()).run();
        }
    }

    @Test
    void aWorkerRefusesToStartUntilTheGracePeriodCoversItsAnnotation() {
        CLUSTER.kubelet().provide("slow", Image.ofMain(SlowWorker.class.getName()));
        try (Release release = new Release(CLUSTER, "slow")) {
            release.apply("image.repository=slow", "autoscaling.enabled=false");
            CLUSTER.await("a pod", () -> !release.pods().isEmpty());
            LocalPod first = release.pods().getFirst();
            CLUSTER.await(
                    "its verdict", () -> first.isReady() || !first.exitCodes().isEmpty());
            assertThat(first.startup()).isEmpty();
            assertThat(first.log()).contains("settings.handlers.jobs.timeout");

            release.apply("settings.handlers.jobs.timeout=2h");
            CLUSTER.await("a ready pod", () -> !release.readyPods().isEmpty());
            assertThat(release.readyPods().getFirst().resource().getSpec().getTerminationGracePeriodSeconds())
                    .isGreaterThan(7200);
        }
    }

    /** No kubelet serves this namespace. The Prometheus Operator's two kinds are left out, as it is not installed. */
    @Test
    void theApiServerAdmitsEveryOptionUnderRestrictedPodSecurity() {
        String chart = CLUSTER.repository().resolve("charts/worker").toString();
        CLUSTER.plane().createNamespace("options");

        CLUSTER.plane()
                .helm(
                        "install",
                        "everything",
                        chart,
                        "--namespace=options",
                        "--values=" + chart + "/ci/everything-values.yaml",
                        "--set=podMonitor.enabled=false,alerts.enabled=false");

        CLUSTER.await(
                "its pod",
                () -> !CLUSTER.plane()
                        .client()
                        .pods()
                        .inNamespace("options")
                        .list()
                        .getItems()
                        .isEmpty());
    }
}
