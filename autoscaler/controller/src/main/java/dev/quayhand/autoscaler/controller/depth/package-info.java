/** Reads queue depth, under the rules on secrets and identity. */
@NullMarked
package dev.quayhand.autoscaler.controller.depth;

import org.jspecify.annotations.NullMarked;
