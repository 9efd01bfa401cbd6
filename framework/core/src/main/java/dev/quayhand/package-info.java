/** Write {@link dev.quayhand.QueueHandler} methods, run them in a {@link dev.quayhand.Worker}, and send to queues. */
@NullMarked
package dev.quayhand;

import org.jspecify.annotations.NullMarked;
