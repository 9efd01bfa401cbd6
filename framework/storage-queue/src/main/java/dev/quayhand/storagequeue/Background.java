package dev.quayhand.storagequeue;

import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Threads that all connections share. They are platform threads, since handlers may occupy every carrier. */
final class Background {
    /** For name lookups, token requests, and calls that virtual threads make. */
    static final ExecutorService BLOCKING = new ThreadPoolExecutor(
            0, Integer.MAX_VALUE, 5, TimeUnit.SECONDS, new SynchronousQueue<>(), daemons("quayhand-storage-lookup"));

    private static final ScheduledThreadPoolExecutor DEADLINES =
            new ScheduledThreadPoolExecutor(1, daemons("quayhand-storage-deadlines"));

    static {
        DEADLINES.setRemoveOnCancelPolicy(true);
    }

    private Background() {}

    static Future<?> after(Duration delay, Runnable task) {
        return DEADLINES.schedule(task, delay.toNanos(), TimeUnit.NANOSECONDS);
    }

    private static ThreadFactory daemons(String name) {
        return Thread.ofPlatform().daemon().name(name).factory();
    }
}
