/** What the controller reads from Kubernetes and writes to it. */
@NullMarked
package dev.quayhand.autoscaler.controller.cluster;

import org.jspecify.annotations.NullMarked;
