package dev.quayhand.autoscaler.policy;

/** A number of pods and the reason for it. */
record Demand(int replicas, Reason reason) {
    Demand atLeast(long floor, Reason why) {
        return floor > replicas ? new Demand((int) Math.min(floor, Integer.MAX_VALUE), why) : this;
    }

    Demand atMost(long ceiling, Reason why) {
        return ceiling < replicas ? new Demand((int) Math.max(ceiling, 0), why) : this;
    }
}
