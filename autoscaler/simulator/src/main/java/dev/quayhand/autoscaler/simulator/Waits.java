package dev.quayhand.autoscaler.simulator;

/** How long messages waited, in constant memory. The top bits of a float are a logarithmic bucket for free. */
final class Waits {
    /** Leaves 8 bits of the mantissa, so a bucket is under half a percent wide. */
    private static final int SHIFT = 15;

    private final int[] buckets = new int[1 << (31 - SHIFT)];
    private final double lateAfter;
    private long count;
    private long late;
    private double longest;
    private double longestLately;

    Waits(double lateAfter) {
        this.lateAfter = lateAfter;
    }

    void add(double seconds) {
        buckets[Float.floatToRawIntBits((float) seconds) >>> SHIFT]++;
        count++;
        late += seconds > lateAfter ? 1 : 0;
        if (seconds > longestLately) {
            longestLately = seconds;
        }
    }

    /** The longest wait since the previous call. */
    double takeLongestLately() {
        double result = longestLately;
        longest = longest();
        longestLately = 0;
        return result;
    }

    long count() {
        return count;
    }

    long late() {
        return late;
    }

    double longest() {
        return Math.max(longest, longestLately);
    }

    double quantile(double share) {
        long remaining = (long) Math.ceil(count * share);
        int bucket = 0;
        while ((remaining -= buckets[bucket]) > 0) {
            bucket++;
        }
        return bucket == 0 ? 0 : Math.min(longest(), Float.intBitsToFloat((bucket << SHIFT) + (1 << (SHIFT - 1))));
    }
}
