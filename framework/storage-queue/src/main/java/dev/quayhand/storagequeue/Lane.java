package dev.quayhand.storagequeue;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Bounds the open requests of one kind, and how many of them may need a new connection. Hundreds of TLS handshakes at
 * once would, on a small CPU share, all miss their deadline and start again, for ever.
 *
 * <p>The lane's width is the number of connections that it has reason to think are open. Beyond that it admits only a
 * few scouts, and each scout that is answered widens it.
 */
final class Lane {
    /** A request that waits its turn. */
    interface Entrant {
        /** Starts the request, which must then leave its place once. */
        void enter(Place place);

        /** Whether it is too late to start. */
        boolean gaveUp();
    }

    /** Runs a task later. */
    interface Timer {
        void after(Duration delay, Runnable task);
    }

    static final int SCOUTS = 8;

    /** A scout that hangs makes way for another after this long. */
    private static final Duration SCOUTING_TIME = Duration.ofSeconds(1);

    /** Half the time after which idle connections are closed. */
    static final Duration MEMORY = Duration.ofSeconds(15);

    private final int maxOpen;
    private final LongSupplier nanoTime;
    private final Timer timer;
    private final Queue<Entrant> waiting = new ArrayDeque<>();
    private int width;
    private int regulars;
    private int scouting;
    private int open;
    private int recentPeak;
    private long peakSince;
    private boolean admitting;

    Lane(int maxOpen, LongSupplier nanoTime, Timer timer) {
        this.maxOpen = maxOpen;
        this.nanoTime = nanoTime;
        this.timer = timer;
        peakSince = nanoTime.getAsLong();
    }

    /** The turn of one request. */
    final class Place {
        private final boolean scout;
        private boolean countsAsScouting;

        private Place(boolean scout) {
            this.scout = scout;
            countsAsScouting = scout;
        }

        /** An unanswered request has lost its connection. */
        void leave(boolean answered) {
            synchronized (Lane.this) {
                open--;
                stopScouting();
                if (!scout) {
                    regulars--;
                }
                if (scout && answered) {
                    width++;
                } else if (!scout && !answered && width > 0) {
                    width--;
                }
            }
            admit();
        }

        private void makeWay() {
            synchronized (Lane.this) {
                stopScouting();
            }
            admit();
        }

        private void stopScouting() {
            if (countsAsScouting) {
                countsAsScouting = false;
                scouting--;
            }
        }
    }

    void join(Entrant entrant) {
        synchronized (this) {
            forgetUnusedWidth();
            waiting.add(entrant);
        }
        admit();
    }

    private void forgetUnusedWidth() {
        long now = nanoTime.getAsLong();
        if (now - peakSince > MEMORY.toNanos()) {
            width = Math.min(width, now - peakSince > 2 * MEMORY.toNanos() ? open : recentPeak);
            recentPeak = open;
            peakSince = now;
        }
    }

    /** One thread admits at a time, so requests that fail at once do not recurse through a long queue. */
    private void admit() {
        boolean mine = false;
        while (true) {
            Entrant next;
            Place place;
            synchronized (this) {
                if (admitting && !mine) {
                    return;
                }
                place = freePlace();
                admitting = place != null;
                if (place == null) {
                    return;
                }
                mine = true;
                next = waiting.remove();
            }
            try {
                if (place.scout) {
                    timer.after(SCOUTING_TIME, place::makeWay);
                }
                next.enter(place);
            } catch (RuntimeException | Error e) {
                // Or nobody would ever be admitted again.
                synchronized (this) {
                    admitting = false;
                }
                throw e;
            }
        }
    }

    private @Nullable Place freePlace() {
        while (!waiting.isEmpty() && waiting.element().gaveUp()) {
            waiting.remove();
        }
        boolean scout = regulars >= width;
        if (waiting.isEmpty() || open >= maxOpen || (scout && scouting >= SCOUTS)) {
            return null;
        }
        if (scout) {
            scouting++;
        } else {
            regulars++;
        }
        recentPeak = Math.max(recentPeak, ++open);
        return new Place(scout);
    }
}
