package dev.quayhand.autoscaler.controller;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quayhand.autoscaler.controller.depth.Depths;
import dev.quayhand.autoscaler.controller.status.Condition;
import dev.quayhand.autoscaler.policy.Pods;
import dev.quayhand.autoscaler.policy.Policy;
import dev.quayhand.autoscaler.policy.ScalingPolicySpec;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConditionsTest {
    @ParameterizedTest
    @CsvSource({"0,300,true,Active", "0,301,false,PodsNotStarting", "1,301,true,Active"})
    void aPolicyIsNotReadyOnceNoPodHasStartedForFiveMinutes(int ready, int oldest, boolean holds, String reason) {
        String spec =
                "target: {name: w}\nmaxWait: 60s\nqueues: [{name: orders, endpoint: shop.servicebus.windows.net}]";
        Policy policy = Policy.of(new KubernetesSerialization().unmarshal(spec, ScalingPolicySpec.class));
        Pods pods = new Pods(ready + 2, ready, List.of(Duration.ofSeconds(oldest), Duration.ZERO), null);

        Condition condition = Conditions.ready(policy, new Depths(Map.of(), List.of(), 0), pods);

        assertThat(condition.holds()).isEqualTo(holds);
        assertThat(condition.reason()).isEqualTo(reason);
    }
}
