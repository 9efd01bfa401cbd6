/** Reads, replays and purges poison messages, for the commands and the console alike. */
@NullMarked
package dev.quayhand.cli.poison;

import org.jspecify.annotations.NullMarked;
