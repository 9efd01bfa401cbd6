package dev.quayhand.autoscaler.controller;

import static dev.quayhand.autoscaler.controller.status.Condition.READY;
import static dev.quayhand.autoscaler.controller.status.Condition.WITHIN_MAX_REPLICAS;
import static dev.quayhand.autoscaler.controller.status.Condition.WORKERS_REPORTING;

import dev.quayhand.autoscaler.controller.depth.Depths;
import dev.quayhand.autoscaler.controller.status.Condition;
import dev.quayhand.autoscaler.policy.Decision;
import dev.quayhand.autoscaler.policy.Observation;
import dev.quayhand.autoscaler.policy.Pods;
import dev.quayhand.autoscaler.policy.Policy;
import dev.quayhand.autoscaler.policy.Reason;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.util.List;

/** The conditions of a policy that was evaluated. Their messages hold no moving figure, so they change seldom. */
final class Conditions {
    private static final Duration LONGEST_START = Duration.ofMinutes(5);

    private Conditions() {}

    static Condition ready(Policy policy, Depths depths, Pods pods) {
        if (!depths.failures().isEmpty()) {
            Depths.Failure first = depths.failures().getFirst();
            int others = depths.failures().size() - 1;
            String more = others == 0 ? "" : " Unreadable besides: " + others + ".";
            return Condition.of(READY, false, first.reason(), first.message() + more);
        }
        if (pods.ready() == 0 && pods.startingAges().stream().anyMatch(age -> age.compareTo(LONGEST_START) > 0)) {
            return Condition.of(
                    READY,
                    false,
                    "PodsNotStarting",
                    "No pod of Deployment " + policy.target() + " is ready, and the oldest was created over "
                            + LONGEST_START.toMinutes() + " minutes ago. See the pods' Events and logs.");
        }
        return policy.observeOnly()
                ? Condition.of(READY, true, "ObserveOnly", "The policy is evaluated, and resizes nothing.")
                : Condition.of(READY, true, "Active", "The policy drives Deployment " + policy.target() + ".");
    }

    static Condition scaleFailed(KubernetesClientException failure) {
        String cause =
                failure.getStatus() == null ? "no answer." : failure.getStatus().getMessage();
        return Condition.of(READY, false, "ScaleFailed", "Kubernetes did not resize the Deployment: " + cause);
    }

    static List<Condition> details(Policy policy, Observation observation, Decision decision) {
        Condition cap = decision.reason() == Reason.MAX_REPLICAS
                ? Condition.of(WITHIN_MAX_REPLICAS, false, "MaxReplicas", "More pods are needed than maxReplicas.")
                : Condition.of(WITHIN_MAX_REPLICAS, true, "Enough", "maxReplicas does not limit the fleet.");
        List<String> needReports = policy.queues().stream()
                .filter(queue -> queue.goal() instanceof Policy.MaxWait)
                .map(Policy.Queue::name)
                .toList();
        if (needReports.isEmpty() || observation.pods().ready() == 0) {
            return List.of(cap);
        }
        Condition reporting = needReports.stream()
                .filter(queue -> !observation.workers().containsKey(queue))
                .findFirst()
                .map(queue -> Condition.of(
                        WORKERS_REPORTING,
                        false,
                        "NoWorkerReports",
                        "No pod reports on " + queue + " at port " + policy.workerPort() + ". Check workerPort and "
                                + "any NetworkPolicy, or use messagesPerReplica if the pods do not run Quayhand."))
                .orElseGet(() -> Condition.of(WORKERS_REPORTING, true, "Reporting", "The pods report their work."));
        return List.of(cap, reporting);
    }
}
