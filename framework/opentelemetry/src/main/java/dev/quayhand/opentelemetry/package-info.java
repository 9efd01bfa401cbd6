/** Traces messages from sender to handler. */
@NullMarked
package dev.quayhand.opentelemetry;

import org.jspecify.annotations.NullMarked;
