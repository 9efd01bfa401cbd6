package dev.quayhand.cli.poison;

import dev.quayhand.cli.text.Words;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;

/** What a pass over a poison queue has done so far, which stays true if the pass then fails. Thread-safe. */
public final class Report {
    private final AtomicLong matched = new AtomicLong();
    private final AtomicLong removed = new AtomicLong();
    private final List<String> gaps = new CopyOnWriteArrayList<>();
    private final List<String> notes = new CopyOnWriteArrayList<>();
    private final AtomicLong refused = new AtomicLong();
    private final AtomicLong unconfirmed = new AtomicLong();
    private volatile String refusal = "";

    public long matched() {
        return matched.get();
    }

    /** How many were replayed or purged. */
    public long removed() {
        return removed.get();
    }

    /** Why the result may lack something; empty if it is whole. */
    public List<String> gaps() {
        return List.copyOf(gaps);
    }

    public List<String> notes() {
        return List.copyOf(notes);
    }

    void countMatch() {
        matched.incrementAndGet();
    }

    void countRemoval() {
        removed.incrementAndGet();
    }

    void countRefusal(String why) {
        refusal = why;
        refused.incrementAndGet();
    }

    void countUnconfirmed() {
        unconfirmed.incrementAndGet();
    }

    void gap(String why) {
        gaps.add(why);
    }

    void note(String text) {
        notes.add(text);
    }

    void conclude(boolean cancelled) {
        if (refused.get() > 0) {
            gap("Left " + Words.count(refused.get(), "message") + " that the service refused. " + refusal);
        }
        if (unconfirmed.get() > 0) {
            gap("The lease on " + Words.count(unconfirmed.get(), "message") + " was lost before the removal was "
                    + "confirmed. If this was a replay, a copy may have been sent too. List the queue again.");
        }
        if (cancelled) {
            gap("Stopped early. The remaining messages are as they were.");
        }
    }
}
