package dev.quayhand.autoscaler.simulator;

/** One of the contestants. It is asked on every tick of one run. */
interface Autoscaler {
    int replicas(Signals signals, Fleet fleet);

    /** The pods that run before the trace begins. */
    int minReplicas();

    /**
     * All that an autoscaler can know at a tick.
     *
     * @param depth waiting and running messages, as stale as the scenario says
     * @param busySeconds slot-seconds used since the previous tick
     * @param completed messages completed since the previous tick
     */
    record Signals(
            double second,
            long depth,
            Fleet.Running running,
            double busySeconds,
            long completed,
            boolean breakerOpen) {}
}
