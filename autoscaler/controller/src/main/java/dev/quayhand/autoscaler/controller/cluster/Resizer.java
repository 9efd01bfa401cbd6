package dev.quayhand.autoscaler.controller.cluster;

import dev.quayhand.autoscaler.controller.workers.PodReport;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.autoscaling.v1.Scale;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Resizes Deployments through their scale subresource. */
public final class Resizer {
    static final String DELETION_COST = "controller.kubernetes.io/pod-deletion-cost";

    private static final Logger log = LoggerFactory.getLogger(Resizer.class);
    private static final int ATTEMPTS = 5;

    private final KubernetesClient client;
    private final ExecutorService executor;
    private final boolean annotatePods;

    public Resizer(KubernetesClient client, ExecutorService executor, boolean annotatePods) {
        this.client = client;
        this.executor = executor;
        this.annotatePods = annotatePods;
    }

    /**
     * Sets the replica count, unless the Deployment was replaced or resized since it was observed. Idle Pods go first.
     *
     * @return whether it was set
     */
    public boolean resize(Deployment observed, int replicas, List<PodReport> pods) throws InterruptedException {
        boolean choosesPods = replicas > 0 && replicas < observed.getSpec().getReplicas();
        if (annotatePods && choosesPods && pods.stream().anyMatch(pod -> pod.report() != null)) {
            executor.invokeAll(pods.stream()
                    .filter(pod -> !pod.pod().isMarkedForDeletion())
                    .map(pod -> Executors.callable(() -> setDeletionCost(pod.pod(), pod.deletionCost())))
                    .toList());
        }
        return scale(observed, replicas);
    }

    private boolean scale(Deployment observed, int replicas) {
        var target = client.apps()
                .deployments()
                .inNamespace(observed.getMetadata().getNamespace())
                .withName(observed.getMetadata().getName());
        for (int attempt = 1; ; attempt++) {
            Scale scale = target.scale();
            int current = Objects.requireNonNullElse(scale.getSpec().getReplicas(), 0);
            if (current != observed.getSpec().getReplicas()
                    || !scale.getMetadata()
                            .getUid()
                            .equals(observed.getMetadata().getUid())) {
                return false;
            }
            scale.getSpec().setReplicas(replicas);
            try {
                target.scale(scale);
                return true;
            } catch (KubernetesClientException e) {
                // Every change to the Deployment's status is a conflict too, and those are frequent as Pods start.
                if (e.getCode() != 409 || attempt == ATTEMPTS) {
                    throw e;
                }
            }
        }
    }

    /** Tells the ReplicaSet what removing a Pod would cost. A failure only spoils the choice: the Pod still drains. */
    private void setDeletionCost(Pod pod, int cost) {
        String value = Integer.toString(cost);
        if (value.equals(pod.getMetadata().getAnnotations().getOrDefault(DELETION_COST, "0"))) {
            return;
        }
        String patch = client.getKubernetesSerialization()
                .asJson(Map.of("metadata", Map.of("annotations", Map.of(DELETION_COST, value))));
        try {
            // Patching by resource, not by name, spares a "get" and the right to it.
            client.resource(pod).patch(PatchContext.of(PatchType.JSON_MERGE), patch);
        } catch (KubernetesClientException e) {
            log.warn("Cannot set the deletion cost of {}: {}", pod.getMetadata().getName(), e.getMessage());
        }
    }
}
