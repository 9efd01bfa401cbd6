/** The work that every contender does, and its record of it. */
@NullMarked
package dev.quayhand.benchmark.work;

import org.jspecify.annotations.NullMarked;
