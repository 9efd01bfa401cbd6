/** Internal: serves health, metrics and the autoscaler's figures. */
@NullMarked
package dev.quayhand.monitor;

import org.jspecify.annotations.NullMarked;
