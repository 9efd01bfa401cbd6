/** Tests handlers on the real engine, with in-memory queues and virtual time. Start at {@link TestWorker}. */
@NullMarked
package dev.quayhand.testing;

import org.jspecify.annotations.NullMarked;
