package dev.quayhand.autoscaler.controller.workers;

import dev.quayhand.autoscaler.policy.WorkerReport;
import dev.quayhand.autoscaler.policy.WorkerTally;
import io.fabric8.kubernetes.api.model.Pod;
import org.jspecify.annotations.Nullable;

/** A Pod and what it reported, if anything. */
public record PodReport(Pod pod, @Nullable WorkerReport report) {
    /** More messages than a Pod holds. */
    private static final long OPEN_BREAKER_DISCOUNT = 1_000_000;

    public WorkerTally.Scrape toScrape() {
        PodState state = new PodState(pod);
        return new WorkerTally.Scrape(state.uid(), state.isServing(), report);
    }

    /**
     * How many messages the Pod's removal would wait for or hand back. A silent Pod may be busy, so it counts one. A Pod
     * with an open breaker may be the only sick one, so it goes before any other, however much it holds.
     */
    public int deletionCost() {
        if (report == null) {
            return 1;
        }
        long cost = report.handlers().stream()
                .mapToLong(handler -> (long) handler.inFlight()
                        + handler.held()
                        - (handler.breakerOpen() ? OPEN_BREAKER_DISCOUNT : 0))
                .sum();
        return Math.clamp(cost, -Integer.MAX_VALUE, Integer.MAX_VALUE);
    }
}
