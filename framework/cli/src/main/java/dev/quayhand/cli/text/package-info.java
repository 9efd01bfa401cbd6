/** Writes to a terminal, safely. */
@NullMarked
package dev.quayhand.cli.text;

import org.jspecify.annotations.NullMarked;
