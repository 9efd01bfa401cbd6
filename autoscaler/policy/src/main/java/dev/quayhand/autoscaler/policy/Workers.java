package dev.quayhand.autoscaler.policy;

/**
 * One handler's totals over the fleet. Capacity counts serving pods alone; work counts terminating pods too.
 *
 * @param handler the handler's name; queues that share a handler share its slots
 * @param capacity the serving pods' slots
 * @param inFlight messages that are running, about to run or being settled
 * @param held messages leased but waiting for an in-process retry or for the breaker
 * @param delayed messages put back with a delay that has not passed
 * @param progress what was done since the previous observation
 */
public record Workers(String handler, Capacity capacity, long inFlight, long held, long delayed, Progress progress) {

    /**
     * The slots of the serving pods.
     *
     * @param pods serving pods that answered
     * @param silent serving pods that did not
     * @param slotsPerPod invocations that one pod runs at once
     * @param running invocations running now
     * @param openBreakers pods whose breaker is open
     * @param paused pods on which the handler is paused
     * @param sessions whether the handler takes sessions, so that one slot may have a long backlog to itself
     */
    public record Capacity(
            int pods, int silent, int slotsPerPod, long running, int openBreakers, int paused, boolean sessions) {}

    /**
     * Work done in one interval.
     *
     * @param busySeconds slot-seconds spent in the handler
     * @param completed messages completed or rejected
     * @param failed failed runs of messages
     * @param snoozed runs that put their message off
     */
    public record Progress(double busySeconds, long completed, long failed, long snoozed) {
        public static final Progress NONE = new Progress(0, 0, 0, 0);

        /** The runs that ended, in whatever way. */
        long runs() {
            return completed + failed + snoozed;
        }
    }
}
