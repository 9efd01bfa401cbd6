/** The charts, the autoscaler and real workers on a local control plane. */
@NullMarked
package dev.quayhand.samples.cluster;

import org.jspecify.annotations.NullMarked;
