package dev.quayhand.engine;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/**
 * The scheduler on real time: one platform thread, which CPU-bound handlers cannot crowd out.
 *
 * <p>It takes tasks without a lock. With the JDK's scheduled executor it could end up queued behind a virtual thread
 * that waits for a carrier, and leases would lapse.
 */
public final class EventLoop implements Scheduler, AutoCloseable {
    private static final int TASKS_BETWEEN_TIMERS = 256;

    private final long origin = System.nanoTime();
    private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
    private final Timers timers = new Timers();
    private final Thread thread =
            Thread.ofPlatform().name("quayhand-engine").daemon(false).unstarted(this::loop);
    private Consumer<Throwable> onBug = bug -> {};
    private volatile boolean sleeping;
    private volatile boolean closed;

    /** Starts the thread, which ends if a task throws, since its state cannot be trusted, and tells {@code listener}. */
    public void start(Consumer<Throwable> listener) {
        onBug = listener;
        thread.start();
    }

    @Override
    public long now() {
        return System.nanoTime() - origin;
    }

    @Override
    public Timers.Timer at(long time, Runnable task) {
        return timers.add(time, task);
    }

    @Override
    public void execute(Runnable task) {
        tasks.add(task);
        if (sleeping) {
            sleeping = false;
            LockSupport.unpark(thread);
        }
    }

    private void loop() {
        try {
            while (!closed) {
                runWhatIsDue();
                sleep();
            }
        } catch (RuntimeException | Error bug) {
            onBug.accept(bug);
        }
    }

    private void runWhatIsDue() {
        for (int i = 0; i < TASKS_BETWEEN_TIMERS; i++) {
            Runnable task = tasks.poll();
            if (task == null) {
                break;
            }
            task.run();
        }
        long now = now();
        while (timers.nextDue() <= now) {
            timers.takeNext().run();
        }
    }

    private void sleep() {
        sleeping = true;
        if (tasks.isEmpty() && !closed) {
            LockSupport.parkNanos(timers.nextDue() - now());
        }
        sleeping = false;
    }

    @Override
    public void close() {
        execute(() -> closed = true);
    }
}
