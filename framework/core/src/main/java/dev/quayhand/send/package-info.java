/** Internal: the machinery of {@link dev.quayhand.Sender}. */
@NullMarked
package dev.quayhand.send;

import org.jspecify.annotations.NullMarked;
