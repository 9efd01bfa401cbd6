/** Slow work, one message at a time: image thumbnails. */
@NullMarked
package dev.quayhand.samples.thumbnails;

import org.jspecify.annotations.NullMarked;
