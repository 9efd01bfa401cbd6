/** The web page, and the loopback server behind it. */
@NullMarked
package dev.quayhand.cli.console;

import org.jspecify.annotations.NullMarked;
