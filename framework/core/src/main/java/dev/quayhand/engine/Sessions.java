package dev.quayhand.engine;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Lets one message of a session proceed at a time, and the next only once that one is settled. */
final class Sessions {
    private final boolean enabled;
    private final Map<Key, Deque<Job>> lines = new HashMap<>();

    private record Key(Feed feed, @Nullable String session) {
        static Key of(Job job) {
            return new Key(job.feed, job.delivery.message().headers().sessionId());
        }
    }

    Sessions(boolean enabled) {
        this.enabled = enabled;
    }

    /** Puts a job at the end of its session's line, and tells whether it is first. */
    boolean join(Job job) {
        if (!enabled) {
            return true;
        }
        Deque<Job> line = lines.computeIfAbsent(Key.of(job), key -> new ArrayDeque<>());
        line.add(job);
        return line.size() == 1;
    }

    /** Takes a job out of its line, and gives the one whose turn it now is. */
    @Nullable
    Job leave(Job job) {
        Deque<Job> line = enabled ? lines.get(Key.of(job)) : null;
        if (line == null) {
            return null;
        }
        line.remove(job);
        if (line.isEmpty()) {
            lines.remove(Key.of(job));
        }
        Job first = line.peekFirst();
        return first != null && first.state == Job.State.BLOCKED ? first : null;
    }

    /** The later messages of this one's session, last first. */
    List<Job> behind(Job job) {
        Deque<Job> line = enabled ? lines.get(Key.of(job)) : null;
        return line == null
                ? List.of()
                : line.reversed().stream()
                        .takeWhile(other -> !other.equals(job))
                        .toList();
    }
}
