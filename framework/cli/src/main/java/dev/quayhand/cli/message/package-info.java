/** Reads and writes message bodies and headers. */
@NullMarked
package dev.quayhand.cli.message;

import org.jspecify.annotations.NullMarked;
