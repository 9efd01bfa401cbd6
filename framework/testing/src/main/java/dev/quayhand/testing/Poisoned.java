package dev.quayhand.testing;

import dev.quayhand.spi.Cause;

/**
 * A message in a poison or dead-letter queue.
 *
 * @param text its stored body
 */
public record Poisoned(String text, Cause cause) {}
