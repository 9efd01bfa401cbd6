package dev.quayhand.spring;

import dev.quayhand.Worker;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.context.SmartLifecycle;

/** Starts the application's worker after everything else, and drains it before anything else stops. */
public final class WorkerLifecycle implements SmartLifecycle {
    private final boolean autoStartup;
    private final Supplier<Optional<Worker>> factory;
    private final List<Consumer<Worker>> listeners = new CopyOnWriteArrayList<>();
    private volatile @Nullable Worker worker;
    private volatile boolean running;

    WorkerLifecycle(boolean autoStartup, Supplier<Optional<Worker>> factory) {
        this.autoStartup = autoStartup;
        this.factory = factory;
    }

    /** The latest worker, for pausing a handler. Empty before the start, and in an application without handlers. */
    public Optional<Worker> worker() {
        return Optional.ofNullable(worker);
    }

    /** Tells of the current worker and of each later one. */
    void onStart(Consumer<Worker> listener) {
        listeners.add(listener);
        worker().ifPresent(listener);
    }

    /** A worker starts once, so a context that is stopped and started again gets a new one. */
    @Override
    public synchronized void start() {
        if (!running) {
            worker = factory.get().map(Worker::start).orElse(null);
            running = true;
            listeners.forEach(worker()::ifPresent);
        }
    }

    /** Blocks until drained. Spring's timeout for a phase applies only to beans that stop in the background. */
    @Override
    public synchronized void stop() {
        worker().ifPresent(Worker::close);
        running = false;
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    @Override
    public boolean isAutoStartup() {
        return autoStartup;
    }
}
