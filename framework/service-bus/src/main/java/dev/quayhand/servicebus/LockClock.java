package dev.quayhand.servicebus;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Tells how long a lock lasts. The service names only the instant at which it ends, by its own clock, so the answer is
 * kept within what the service can have meant, in case this machine's clock is wrong.
 */
final class LockClock {
    private static final Duration SHORTEST_LOCK = Duration.ofSeconds(5);
    private static final Duration LONGEST_LOCK = Duration.ofMinutes(5);

    private final AtomicLong longestMillis = new AtomicLong(LONGEST_LOCK.toMillis());

    /** What is left of the lock of a message that has just arrived; zero if it seems to be over. */
    Duration onArrival(Instant lockedUntil, Instant enqueuedAt, Instant now) {
        // No message is locked before it exists, so each one bounds the lock duration without any clock of ours.
        long sinceEnqueued = Duration.between(enqueuedAt, lockedUntil).toMillis();
        if (sinceEnqueued > 0) {
            longestMillis.accumulateAndGet(sinceEnqueued, Math::min);
        }
        return Duration.ofMillis(Math.clamp(Duration.between(now, lockedUntil).toMillis(), 0, longestMillis.get()));
    }

    /** What is left of a lock that the service has just renewed, and that therefore is not over. */
    Duration onRenewal(Instant lockedUntil, Instant now) {
        Duration left = Duration.between(now, lockedUntil);
        return Duration.ofMillis(Math.min((left.isPositive() ? left : SHORTEST_LOCK).toMillis(), longestMillis.get()));
    }
}
