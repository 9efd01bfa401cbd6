package dev.quayhand.autoscaler.policy;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The part of a {@link Memory} that cannot be observed again at zero replicas, kept in the policy's status. Figures have
 * two significant digits, so that the status changes seldom.
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public record Learned(
        @JsonPropertyDescription("How long a pod takes from creation to readiness.") @Nullable
        Double startupSeconds,

        @JsonPropertyDescription("What the workers have shown about each queue.") @Nullable
        List<Job> jobs,

        @JsonPropertyDescription("About how many messages wait out a delay, for each queue that has many.") @Nullable
        Map<String, Long> hidden) {

    /** The work on one queue. */
    @JsonIgnoreProperties(ignoreUnknown = true)
    public record Job(
            @JsonPropertyDescription("The queue.") String queue,

            @JsonPropertyDescription("The handler that works on it.")
            String handler,

            @JsonPropertyDescription("How long one message occupies a slot, on average.")
            double seconds,

            @JsonPropertyDescription("How many invocations one pod runs at once.")
            int slotsPerPod,

            @JsonPropertyDescription("Whether the handler takes sessions.")
            boolean sessions) {}
}
