package dev.quayhand.autoscaler.controller.cluster;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodStatus;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import java.util.List;
import java.util.Set;

/** Drops what the controller never reads before an object is cached. Most watched Pods belong to no policy. */
final class Trimming {
    static final String TEMPLATE_HASH = "pod-template-hash";

    private Trimming() {}

    static void trim(ObjectMeta metadata) {
        metadata.setManagedFields(List.of());
        metadata.getLabels().keySet().retainAll(Set.of(TEMPLATE_HASH));
        metadata.getAnnotations().keySet().retainAll(Set.of(Resizer.DELETION_COST));
    }

    static void trim(Deployment deployment) {
        deployment.getSpec().setTemplate(null);
        deployment.setStatus(null);
    }

    static void trim(Pod pod) {
        pod.setSpec(null);
        PodStatus status = new PodStatus();
        status.setPhase(pod.getStatus().getPhase());
        status.setPodIP(pod.getStatus().getPodIP());
        status.setConditions(pod.getStatus().getConditions().stream()
                .filter(condition -> "Ready".equals(condition.getType()))
                .toList());
        pod.setStatus(status);
    }
}
