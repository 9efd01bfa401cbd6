package dev.quayhand.samples.demo;

import java.time.Duration;
import java.util.Locale;

/** Lines that stay, and a status that a terminal redraws beneath them and a log gets every two seconds. */
final class Screen {
    private static final String ERASE_LINE = "\r\033[K";
    private static final long LOG_INTERVAL = Duration.ofSeconds(2).toNanos();
    private static final int BAR_WIDTH = 24;

    private final boolean terminal;
    private final long startedAt = System.nanoTime();
    private long loggedAt = startedAt;
    private String logged = "";
    private volatile boolean closed;

    Screen(boolean terminal) {
        this.terminal = terminal;
    }

    void say(String line) {
        double seconds = (System.nanoTime() - startedAt) / 1e9;
        print(String.format(Locale.ROOT, "%5.1f s  %s", seconds, line));
    }

    void print(String line) {
        write(line + System.lineSeparator());
    }

    void progress(int done, int total, String detail) {
        int filled = BAR_WIDTH * done / total;
        String status =
                "[" + "#".repeat(filled) + ".".repeat(BAR_WIDTH - filled) + "] " + done + "/" + total + "  " + detail;
        if (terminal) {
            write(status);
        } else if (!status.equals(logged) && System.nanoTime() - loggedAt >= LOG_INTERVAL) {
            logged = status;
            loggedAt = System.nanoTime();
            say(status);
        }
    }

    /** After Ctrl-C, whatever goes wrong is only the clean-up at work. */
    void close() {
        write("");
        closed = true;
    }

    private void write(String text) {
        if (!closed) {
            System.out.print((terminal ? ERASE_LINE : "") + text);
            System.out.flush();
        }
    }
}
