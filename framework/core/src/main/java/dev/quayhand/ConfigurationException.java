package dev.quayhand;

import org.jspecify.annotations.Nullable;

/** A mistake that only its author can fix. The message names the cause and the fix, and holds no secret. */
public final class ConfigurationException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public ConfigurationException(String message) {
        super(message);
    }

    public ConfigurationException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
