package dev.quayhand.autoscaler.controller.status;

import dev.quayhand.autoscaler.policy.Decision;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one evaluation of a policy came to.
 *
 * @param details the conditions besides Ready
 * @param scaling null if the policy was refused
 */
public record Outcome(
        Condition ready, List<Condition> details, @Nullable Scaling scaling) {
    /**
     * A decision and what became of it.
     *
     * @param before the Deployment's replicas when it was observed
     * @param resized whether it now has the decision's
     * @param depth null if any queue is unreadable
     * @param maxWait the target of the queue that decided, if it has one
     */
    public record Scaling(
            Decision decision,
            int before,
            boolean resized,
            @Nullable Long depth,
            @Nullable Duration maxWait) {
        public int replicas() {
            return resized ? decision.replicas() : before;
        }
    }

    /** The policy leaves its target alone. */
    public static Outcome refused(String reason, String message) {
        return new Outcome(Condition.of(Condition.READY, false, reason, message), List.of(), null);
    }
}
