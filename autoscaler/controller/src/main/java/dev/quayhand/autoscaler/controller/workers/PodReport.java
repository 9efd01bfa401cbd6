package dev.quayhand.autoscaler.controller.workers;

import dev.quayhand.autoscaler.policy.WorkerReport;
import dev.quayhand.autoscaler.policy.WorkerTally;
import io.fabric8.kubernetes.api.model.Pod;
import org.jspecify.annotations.Nullable;

/** A Pod and what it reported, if anything. */
public record PodReport(Pod pod, @Nullable WorkerReport report) {
    public WorkerTally.Scrape toScrape() {
        PodState state = new PodState(pod);
        return new WorkerTally.Scrape(state.uid(), state.isServing(), report);
    }

    /** How many messages the Pod's removal would wait for or hand back. A silent Pod may be busy, so it counts one. */
    public int deletionCost() {
        if (report == null) {
            return 1;
        }
        long messages = report.handlers().stream()
                .mapToLong(handler -> (long) handler.inFlight() + handler.held())
                .sum();
        return Math.clamp(messages, 0, Integer.MAX_VALUE);
    }
}
