package dev.quayhand;

import java.time.Instant;

/**
 * A message that was looked at and left in its queue.
 *
 * @param text the stored body, read as UTF-8
 * @param deliveries how often it has been received
 */
public record Peeked(String id, String text, int deliveries, Instant enqueuedAt) {}
