package dev.quayhand.autoscaler.policy;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import java.util.List;
import java.util.Objects;

/**
 * The body of a worker's {@code /scaling/v1}. Later workers may add fields. The constructors reject what no worker would
 * send, so that a pod which is not one counts as silent.
 *
 * @param instance changes whenever the counters start again from zero
 */
@JsonIgnoreProperties(ignoreUnknown = true)
public record WorkerReport(int version, String instance, List<Handler> handlers) {
    public WorkerReport {
        if (version != 1) {
            throw new IllegalArgumentException("Unknown version of the scaling report: " + version);
        }
        Objects.requireNonNull(instance, "instance");
        handlers = List.copyOf(handlers);
    }

    /** One handler in one process. {@code busySeconds}, {@code completed} and {@code failed} are cumulative. */
    @JsonIgnoreProperties(ignoreUnknown = true)
    public record Handler(
            String name,
            List<String> queues,
            int slots,
            boolean sessions,
            int running,
            int inFlight,
            int delayed,
            int held,
            double busySeconds,
            long completed,
            long failed,
            boolean breakerOpen,
            boolean paused) {
        public Handler {
            Objects.requireNonNull(name, "name");
            queues = List.copyOf(queues);
            if (slots < 1
                    || (running | inFlight | delayed | held | completed | failed) < 0
                    || !Double.isFinite(busySeconds)
                    || busySeconds < 0) {
                throw new IllegalArgumentException("A count in the scaling report is out of range");
            }
        }
    }
}
