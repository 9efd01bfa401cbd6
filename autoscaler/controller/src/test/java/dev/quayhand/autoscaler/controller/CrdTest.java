package dev.quayhand.autoscaler.controller;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quayhand.autoscaler.controller.status.PolicyStatus;
import dev.quayhand.autoscaler.policy.ScalingPolicySpec;
import io.fabric8.crdv2.generator.CRDGenerator;
import io.fabric8.crdv2.generator.CRDPostProcessor;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceColumnDefinition;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinition;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Plural;
import io.fabric8.kubernetes.model.annotation.Version;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Generates the CRD from the records of the spec and the status, and holds the chart's copy to it. */
class CrdTest {
    private static final String FILE = "scalingpolicies.quayhand.dev-v1.yml";
    private static final List<CustomResourceColumnDefinition> COLUMNS = List.of(
            column("Target", "string", ".spec.target.name", null),
            column("Ready", "string", ".status.conditions[?(@.type==\"Ready\")].status", null),
            column("Depth", "integer", ".status.depth", null),
            column("Replicas", "integer", ".status.currentReplicas", null),
            column("Desired", "integer", ".status.desiredReplicas", null),
            column("Reason", "string", ".status.reason", null),
            column("Age", "date", ".metadata.creationTimestamp", null),
            column("Message", "string", ".status.message", 1));

    @Group("quayhand.dev")
    @Version("v1alpha1")
    @Plural("scalingpolicies")
    static final class ScalingPolicy extends CustomResource<ScalingPolicySpec, PolicyStatus> implements Namespaced {
        private static final long serialVersionUID = 1L;
    }

    @Test
    void theChartHoldsTheCurrentSchema() throws IOException {
        Path generated = Files.createDirectories(Path.of("target/crds"));
        new CRDGenerator()
                .customResourceClasses(List.of(ScalingPolicy.class))
                .withMinQuotes(true)
                .withPostProcessor(new CRDPostProcessor() {
                    @Override
                    public HasMetadata process(HasMetadata crd, String version) {
                        var stored = ((CustomResourceDefinition) crd)
                                .getSpec()
                                .getVersions()
                                .getFirst();
                        stored.setAdditionalPrinterColumns(COLUMNS);
                        stored.getSchema().getOpenAPIV3Schema().setRequired(List.of("spec"));
                        return crd;
                    }
                })
                .inOutputDir(generated.toFile())
                .generate();

        assertThat(Chart.PATH.resolve("crds").resolve(FILE))
                .as("To update it: cp autoscaler/controller/target/crds/* charts/autoscaler/crds/")
                .hasSameTextualContentAs(generated.resolve(FILE));
    }

    private static CustomResourceColumnDefinition column(String name, String type, String path, Integer priority) {
        return new CustomResourceColumnDefinition(null, null, path, name, priority, type);
    }
}
