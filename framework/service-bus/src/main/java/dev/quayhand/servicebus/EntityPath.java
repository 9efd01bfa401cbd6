package dev.quayhand.servicebus;

import dev.quayhand.ConfigurationException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The name of a queue, topic, subscription or dead-letter queue.
 *
 * @param parent the queue or topic
 */
record EntityPath(String parent, @Nullable String subscription, boolean deadLetters) {
    private static final Pattern FORM = Pattern.compile(
            "(?<parent>[a-z0-9][\\w.~/-]{0,259}?)"
                    + "(?:/subscriptions/(?<subscription>[a-z0-9][\\w.-]{0,49}))?"
                    + "(?<dead>/\\$deadletterqueue)?",
            Pattern.CASE_INSENSITIVE);
    private static final Pattern BAD_SEGMENT = Pattern.compile("(?i)/(?:\\.*|subscriptions)(?:/|$)");

    static EntityPath parse(String name) {
        Matcher parts = FORM.matcher(name);
        if (!parts.matches() || BAD_SEGMENT.matcher(parts.group("parent")).find()) {
            throw new ConfigurationException("'" + name + "' is not a valid Service Bus name. Use 'queue' or "
                    + "'topic/subscriptions/name', optionally followed by '/$deadletterqueue'. Names take letters, "
                    + "digits, '.', '-' and '_': up to 260 for a queue or topic, and 50 for a subscription.");
        }
        return new EntityPath(parts.group("parent"), parts.group("subscription"), parts.group("dead") != null);
    }

    /** Whether messages can be sent here. */
    boolean isQueueOrTopic() {
        return subscription == null && !deadLetters;
    }

    @Override
    public String toString() {
        return parent
                + (subscription == null ? "" : "/subscriptions/" + subscription)
                + (deadLetters ? "/$deadletterqueue" : "");
    }
}
