package dev.quayhand.storagequeue;

import java.util.ArrayDeque;
import java.util.Queue;

/**
 * Bounds the open requests of one kind, and so their connections. The bound starts low and grows with each answer that
 * finds others waiting, so that a burst reuses warm connections instead of starting hundreds of TLS handshakes at once.
 */
final class Lane {
    /** A request that waits its turn. */
    interface Entrant {
        /** Starts the request, which must then {@link #leave} once. */
        void enter();

        /** Whether its deadline passed while it waited. */
        boolean gaveUp();
    }

    static final int FIRST_WIDTH = 16;

    private final int maxWidth;
    private final Queue<Entrant> waiting = new ArrayDeque<>();
    private int width = FIRST_WIDTH;
    private int open;
    private boolean admitting;

    Lane(int maxWidth) {
        this.maxWidth = maxWidth;
    }

    void join(Entrant entrant) {
        synchronized (this) {
            waiting.add(entrant);
        }
        admit();
    }

    void leave(boolean answered) {
        synchronized (this) {
            open--;
            if (answered && width < maxWidth && !waiting.isEmpty()) {
                width++;
            }
        }
        admit();
    }

    /** One thread admits at a time, so requests that fail at once do not recurse through a long queue. */
    private void admit() {
        boolean mine = false;
        while (true) {
            Entrant next;
            synchronized (this) {
                if (admitting && !mine) {
                    return;
                }
                while (!waiting.isEmpty() && waiting.element().gaveUp()) {
                    waiting.remove();
                }
                admitting = open < width && !waiting.isEmpty();
                if (!admitting) {
                    return;
                }
                mine = true;
                open++;
                next = waiting.remove();
            }
            next.enter();
        }
    }
}
