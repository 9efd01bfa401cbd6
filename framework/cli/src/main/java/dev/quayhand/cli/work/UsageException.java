package dev.quayhand.cli.work;

/** What was asked for cannot be done as it stands. The message says what to change. */
public final class UsageException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public UsageException(String message) {
        super(message);
    }
}
