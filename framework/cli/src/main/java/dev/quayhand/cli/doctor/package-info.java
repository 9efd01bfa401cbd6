/** Checks a queue, and the rights that workers and the autoscaler need on it. */
@NullMarked
package dev.quayhand.cli.doctor;

import org.jspecify.annotations.NullMarked;
