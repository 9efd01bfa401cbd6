/** Quayhand as a contender. */
@NullMarked
package dev.quayhand.benchmark.quayhand;

import org.jspecify.annotations.NullMarked;
