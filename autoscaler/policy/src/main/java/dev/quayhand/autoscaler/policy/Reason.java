package dev.quayhand.autoscaler.policy;

/** What settled a replica count. */
public enum Reason {
    WAIT_TARGET("WaitTarget", "enough pods to start every message within maxWait"),
    DEPTH("Depth", "one pod for each messagesPerReplica messages"),
    NO_WORKER_REPORTS("NoWorkerReports", "no pod has reported on this queue at /scaling/v1, so depth alone decides"),
    IDLE("Idle", "nothing is waiting or running"),
    KEPT_WARM("KeptWarm", "a pod takes too long to start for maxWait, so spare capacity stays"),
    IN_FLIGHT("InFlight", "messages are still in flight"),
    NOTHING_READY("NothingReady", "the messages are running or delayed, so more pods would not help"),
    WORKERS_NOT_BUSY("WorkersNotBusy", "the workers have free slots, so more pods would not help"),
    NO_GAIN("NoGain", "slots stay empty and the last growth brought no more completions, so more pods would not help"),
    MAY_BE_DELAYED("MayBeDelayed", "much of the backlog may still be delayed, so the fleet at most doubles at a time"),
    BREAKER_OPEN("BreakerOpen", "the workers' breaker is open, so one pod stays to probe"),
    FAILING("Failing", "nearly every run fails, so more pods would not help"),
    SNOOZING("Snoozing", "most runs snooze their message, so more pods would not help"),
    HANDLER_PAUSED("HandlerPaused", "the handler is paused, so one pod stays"),
    DEPTH_UNREADABLE("DepthUnreadable", "the depth is unreadable, so the fleet does not shrink"),
    FALLBACK("Fallback", "the depth is unreadable, so the fallback applies"),
    STABILIZING("Stabilizing", "the change has not been called for long enough"),
    RATE_LIMITED("RateLimited", "scaleUp or scaleDown limits the step"),
    SCHEDULE("Schedule", "a schedule sets this floor"),
    MIN_REPLICAS("MinReplicas", "minReplicas sets this floor"),
    MAX_REPLICAS("MaxReplicas", "more pods are needed than maxReplicas allows"),
    PAUSED("Paused", "the policy is paused");

    private final String label;
    private final String meaning;

    Reason(String label, String meaning) {
        this.label = label;
        this.meaning = meaning;
    }

    /** The name in conditions and Events. */
    public String label() {
        return label;
    }

    String meaning() {
        return meaning;
    }
}
