package dev.quayhand.autoscaler.controller.workers;

import io.fabric8.kubernetes.api.model.Pod;
import java.time.Instant;
import java.util.Optional;

/** Where a Pod is in its life. */
record PodState(Pod pod) {
    String uid() {
        return pod.getMetadata().getUid();
    }

    Instant created() {
        return Instant.parse(pod.getMetadata().getCreationTimestamp());
    }

    boolean isTerminating() {
        return pod.getMetadata().getDeletionTimestamp() != null;
    }

    boolean hasEnded() {
        String phase = pod.getStatus().getPhase();
        return "Succeeded".equals(phase) || "Failed".equals(phase);
    }

    boolean isServing() {
        return !isTerminating() && !hasEnded() && readySince().isPresent();
    }

    Optional<Instant> readySince() {
        return pod.getStatus().getConditions().stream()
                .filter(condition -> "Ready".equals(condition.getType()) && "True".equals(condition.getStatus()))
                .findAny()
                .map(ready -> ready.getLastTransitionTime() == null
                        ? created()
                        : Instant.parse(ready.getLastTransitionTime()));
    }

    /** Empty once the Pod has ended, when its address may already be another Pod's. */
    Optional<String> address() {
        return hasEnded()
                ? Optional.empty()
                : Optional.ofNullable(pod.getStatus().getPodIP());
    }
}
