package dev.quayhand.autoscaler.simulator;

/** A trace, policy file or option that cannot be used. The message names the cause and the fix. */
public final class InputException extends IllegalArgumentException {
    private static final long serialVersionUID = 1L;

    public InputException(String message) {
        super(message);
    }

    public InputException(String message, Throwable cause) {
        super(message, cause);
    }
}
