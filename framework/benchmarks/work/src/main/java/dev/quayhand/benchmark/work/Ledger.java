package dev.quayhand.benchmark.work;

import java.util.BitSet;
import java.util.List;

/** Records every invocation, for the harness to check against the server. */
final class Ledger {
    private final BitSet seen = new BitSet();
    private long handled;
    private long endsMinusStarts;
    private int running;
    private int peak;
    private long firstAt;
    private long lastAt;

    /** Returns how many invocations are running, this one included. */
    synchronized int begin() {
        endsMinusStarts -= System.nanoTime();
        peak = Math.max(peak, ++running);
        return running;
    }

    synchronized void end(List<Job> jobs) {
        endsMinusStarts += System.nanoTime();
        running--;
        lastAt = System.currentTimeMillis();
        if (handled == 0) {
            firstAt = lastAt;
        }
        handled += jobs.size();
        for (Job job : jobs) {
            seen.set(job.id());
        }
    }

    synchronized Tally tally() {
        long busy = endsMinusStarts + running * System.nanoTime();
        return new Tally(handled, seen.cardinality(), busy, peak, firstAt, lastAt);
    }
}
