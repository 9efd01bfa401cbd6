/** What the target's pods say about their work, and how long they take to start. */
@NullMarked
package dev.quayhand.autoscaler.controller.workers;

import org.jspecify.annotations.NullMarked;
