/** A policy's status: its shape, and when it is written. */
@NullMarked
package dev.quayhand.autoscaler.controller.status;

import org.jspecify.annotations.NullMarked;
