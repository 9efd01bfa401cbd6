package dev.quayhand.chaos;

import java.util.Locale;

/** A queue, and the kind of handler that reads it. */
enum Lane {
    SINGLE,
    BATCH,
    SESSIONS;

    String queue() {
        return name().toLowerCase(Locale.ROOT);
    }
}
