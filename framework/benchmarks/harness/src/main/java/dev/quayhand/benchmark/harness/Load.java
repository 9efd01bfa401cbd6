package dev.quayhand.benchmark.harness;

import dev.quayhand.benchmark.work.Job;

/** Makes the job with each id. Bodies are about 200 bytes unless said otherwise. */
interface Load {
    String PADDING = "x".repeat(135);
    Load INSTANT = taking(0);
    /** One in twenty takes 2 s, and the others 20 ms. */
    Load HEAVY_TAIL = id -> new Job(id, id % 20 == 19 ? 2_000 : 20, 0, false, PADDING);

    Load INSERTS = id -> new Job(id, 10, 0, true, PADDING);

    static Load taking(int millis) {
        return slowingPast(0, millis);
    }

    static Load slowingPast(int capacity, int millis) {
        return id -> new Job(id, millis, capacity, false, PADDING);
    }

    static Load ofSize(int bytes) {
        String padding = "x".repeat(bytes);
        return id -> new Job(id, 0, 0, false, padding);
    }

    Job job(int id);
}
