package dev.quayhand.autoscaler.controller.depth;

import dev.quayhand.ConfigurationException;
import dev.quayhand.QueueException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Why a queue's depth is unknown. The message goes into the policy's status, which people without the right to its
 * Secret can read, so it repeats nothing from the Secret or from a server's answer.
 */
final class UnreadableException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final String reason;

    UnreadableException(String reason, String message) {
        super(message, null, false, false);
        this.reason = reason;
    }

    static UnreadableException from(Throwable failure) {
        for (@Nullable Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof UnreadableException known) {
                return known;
            }
        }
        return switch (failure) {
            case QueueException e -> from(e.kind());
            case ConfigurationException e -> from(QueueException.Kind.INVALID);
            default -> from(QueueException.Kind.UNAVAILABLE);
        };
    }

    /** The reason of the status condition. */
    String reason() {
        return reason;
    }

    /** Whether the failure says nothing against the connection itself. */
    boolean isTransient() {
        return Set.of("Throttled", "Unavailable").contains(reason);
    }

    private static UnreadableException from(QueueException.Kind kind) {
        return switch (kind) {
            case NOT_FOUND -> new UnreadableException("QueueNotFound", "the service has no such queue");
            case DENIED ->
                new UnreadableException(
                        "AccessDenied",
                        "the credential is wrong or lacks a right; Storage needs Storage Queue Data Reader, "
                                + "and Service Bus needs Manage or Azure Service Bus Data Owner");
            case THROTTLED -> new UnreadableException("Throttled", "the service asked for a slower pace");
            case UNKNOWN_HOST -> new UnreadableException("UnknownHost", "the connection's host does not resolve");
            case INVALID ->
                new UnreadableException("InvalidConnection", "the connection or the queue's name is malformed");
            case UNAVAILABLE, LEASE_LOST ->
                new UnreadableException("Unavailable", "the service gave no usable answer in time");
        };
    }
}
