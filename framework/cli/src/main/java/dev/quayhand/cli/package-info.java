/** The {@code quayhand} command. */
@NullMarked
package dev.quayhand.cli;

import org.jspecify.annotations.NullMarked;
