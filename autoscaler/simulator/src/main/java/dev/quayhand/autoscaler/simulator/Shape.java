package dev.quayhand.autoscaler.simulator;

import java.time.Duration;
import java.util.Arrays;
import java.util.SplittableRandom;

/** Generated arrivals, for trying a policy before there is a trace. */
public enum Shape {
    /** A constant rate. */
    STEADY,
    /** A day's rise and fall, with the peak nine times the trough. */
    DAILY,
    /** From nothing to twice the mean. */
    RAMP,
    /** A quiet base, and about three times an hour a spike of up to ten times that, which fades in minutes. */
    SPIKES,
    /** Bursts of some seconds with silence between them. */
    BURSTS,
    /** A new random rate every few minutes. */
    NOISY,
    /** Silence, but for a few busy minutes now and then. */
    SPARSE;

    /** Random arrivals of this shape, at a mean of {@code rate} messages a second. */
    public Trace trace(double rate, Duration length, long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        double[] counts = new double[(int) length.toSeconds()];
        for (int second = 0; second < counts.length; ) {
            second = fill(counts, second, random);
        }
        double factor = rate * counts.length / Arrays.stream(counts).sum();
        Arrays.setAll(counts, second -> poisson(counts[second] * factor, random));
        return Trace.ofBuckets(Duration.ofSeconds(1), counts);
    }

    /** Writes the relative rates of one episode, and returns where the next begins. */
    private int fill(double[] rates, int from, SplittableRandom random) {
        double height = Math.exp(0.8 * random.nextGaussian());
        double spike = random.nextDouble(2, 9);
        double busy = 5 + random.nextExponential() * (this == BURSTS ? 20 : 240);
        double silence = random.nextExponential() * (this == BURSTS ? 60 : 900);
        int until = (int) Math.min(rates.length, from + busy + (this == NOISY ? 60 : silence));
        for (int second = from; second < until; second++) {
            int age = second - from;
            rates[second] = switch (this) {
                case STEADY -> 1;
                case DAILY -> 1 - 0.8 * Math.cos(2 * Math.PI * second / 86_400);
                case RAMP -> second + 1;
                case SPIKES -> 1 + spike * Math.min(1, age / 20.0) * Math.exp(-age / 120.0);
                case NOISY -> height;
                case BURSTS, SPARSE -> age < busy ? height : 0;
            };
        }
        return until;
    }

    private static double poisson(double mean, SplittableRandom random) {
        if (mean > 100) {
            return Math.max(0, Math.rint(mean + Math.sqrt(mean) * random.nextGaussian()));
        }
        int count = 0;
        for (double elapsed = random.nextExponential(); elapsed < mean; elapsed += random.nextExponential()) {
            count++;
        }
        return count;
    }
}
