/** Checks handlers as they are compiled, and indexes them. */
@NullMarked
package dev.quayhand.processor;

import org.jspecify.annotations.NullMarked;
