package dev.quayhand.autoscaler.simulator;

/**
 * The settings of a ScaledObject that the model of KEDA follows. Times are in seconds.
 *
 * @param target the trigger's {@code queueLength} or {@code messageCount}
 * @param stabilization the HPA's downward window; only a {@code behavior} block can change it from 300
 */
public record KedaSettings(
        int target, int minReplicas, int maxReplicas, int polling, int cooldown, int stabilization, Growth growth) {

    /** How fast the HPA may grow a fleet. */
    public enum Growth {
        /** No {@code behavior} block: to twice the count, or to 4. */
        DEFAULT,
        /** A {@code behavior} block that leaves scaleUp unset: to twice the count, or by 4. */
        BEHAVIOR,
        /** A scaleUp policy so generous that it never binds. */
        UNLIMITED
    }

    /** KEDA's defaults within these bounds. */
    public static KedaSettings defaults(int minReplicas, int maxReplicas) {
        return new KedaSettings(5, minReplicas, maxReplicas, 30, 300, 300, Growth.DEFAULT);
    }

    public KedaSettings withMaxReplicas(int max) {
        return new KedaSettings(target, minReplicas, max, polling, cooldown, stabilization, growth);
    }
}
