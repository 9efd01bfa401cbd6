/** A webhook sender with a rate limit, snooze on 429 and the breaker. */
@NullMarked
package dev.quayhand.samples.webhooks;

import org.jspecify.annotations.NullMarked;
