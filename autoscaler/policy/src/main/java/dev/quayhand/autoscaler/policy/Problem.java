package dev.quayhand.autoscaler.policy;

/**
 * One fault in a policy. It never quotes a value that could be a secret.
 *
 * @param path the field, such as {@code spec.queues[0].name}
 * @param message what is wrong, worded to follow the path
 * @param fix what to do, as a sentence
 */
public record Problem(String path, String message, String fix) {
    @Override
    public String toString() {
        return path + " " + message + ". " + fix;
    }
}
