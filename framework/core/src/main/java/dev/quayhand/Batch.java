package dev.quayhand;

import java.util.Iterator;
import java.util.List;

/**
 * Up to 32 messages handled in one invocation.
 *
 * <p>Returning completes every member that has no outcome of its own. Throwing runs those members again in halves until
 * the ones that fail are alone, so the work must be atomic or idempotent.
 *
 * @param <T> the type of the bodies
 */
public interface Batch<T> extends Iterable<Message<T>> {
    /** The members; never empty. */
    List<Message<T>> messages();

    default List<T> bodies() {
        return messages().stream().map(Message::body).toList();
    }

    default int size() {
        return messages().size();
    }

    @Override
    default Iterator<Message<T>> iterator() {
        return messages().iterator();
    }
}
