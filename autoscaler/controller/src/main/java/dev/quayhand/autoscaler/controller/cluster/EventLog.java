package dev.quayhand.autoscaler.controller.cluster;

import io.fabric8.kubernetes.api.model.EventBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Records what happened to a policy, for {@code kubectl describe} and in the log. */
public final class EventLog {
    private static final Logger log = LoggerFactory.getLogger(EventLog.class);

    private final KubernetesClient client;

    public EventLog(KubernetesClient client) {
        this.client = client;
    }

    public void normal(PolicyResource policy, String reason, String message) {
        log.info("{}: {}: {}", policy, reason, message);
        create(policy, "Normal", reason, message);
    }

    public void warning(PolicyResource policy, String reason, String message) {
        log.warn("{}: {}: {}", policy, reason, message);
        create(policy, "Warning", reason, message);
    }

    private void create(PolicyResource policy, String type, String reason, String message) {
        String now = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
        try {
            client.v1()
                    .events()
                    .inNamespace(policy.namespace())
                    .resource(new EventBuilder()
                            .withNewMetadata()
                            .withGenerateName(policy.name() + "-")
                            .endMetadata()
                            .withNewInvolvedObject()
                            .withApiVersion(policy.resource().getApiVersion())
                            .withKind(policy.resource().getKind())
                            .withNamespace(policy.namespace())
                            .withName(policy.name())
                            .withUid(policy.uid())
                            .endInvolvedObject()
                            .withNewSource()
                            .withComponent("quayhand-autoscaler")
                            .endSource()
                            .withType(type)
                            .withReason(reason)
                            .withMessage(message)
                            .withCount(1)
                            .withFirstTimestamp(now)
                            .withLastTimestamp(now)
                            .build())
                    .create();
        } catch (KubernetesClientException e) {
            log.warn("{}: cannot record the Event: {}", policy, e.getMessage());
        }
    }
}
