package dev.quayhand.autoscaler.controller.cluster;

import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;

/** A ScalingPolicy as the cluster stores it. It is untyped, so that one bad policy cannot break the watch of all. */
public record PolicyResource(GenericKubernetesResource resource) {
    public static final ResourceDefinitionContext DEFINITION = new ResourceDefinitionContext.Builder()
            .withGroup("quayhand.dev")
            .withVersion("v1alpha1")
            .withKind("ScalingPolicy")
            .withPlural("scalingpolicies")
            .withNamespaced(true)
            .build();

    public static final Comparator<PolicyResource> OLDEST_FIRST = Comparator.comparing(
                    (PolicyResource policy) -> policy.resource().getMetadata().getCreationTimestamp())
            .thenComparing(PolicyResource::name);

    public String namespace() {
        return resource.getMetadata().getNamespace();
    }

    public String name() {
        return resource.getMetadata().getName();
    }

    public String uid() {
        return resource.getMetadata().getUid();
    }

    public long generation() {
        return resource.getMetadata().getGeneration();
    }

    public Map<?, ?> spec() {
        return section("spec");
    }

    public Map<?, ?> status() {
        return section("status");
    }

    /** The Deployment that the policy names, even if the rest of the policy is invalid. */
    public Optional<String> targetName() {
        return spec().get("target") instanceof Map<?, ?> target && target.get("name") instanceof String name
                ? Optional.of(name)
                : Optional.empty();
    }

    public boolean observesOnly() {
        return Boolean.TRUE.equals(spec().get("observeOnly"));
    }

    private Map<?, ?> section(String name) {
        return resource.getAdditionalProperties().get(name) instanceof Map<?, ?> section ? section : Map.of();
    }

    @Override
    public String toString() {
        return namespace() + "/" + name();
    }
}
