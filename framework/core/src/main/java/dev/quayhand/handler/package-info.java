/** Internal: finds handler methods, decodes their bodies and calls them. */
@NullMarked
package dev.quayhand.handler;

import org.jspecify.annotations.NullMarked;
