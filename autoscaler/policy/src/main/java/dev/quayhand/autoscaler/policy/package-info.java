/**
 * The ScalingPolicy model and the decision that the controller and the simulator share. Start at {@link
 * dev.quayhand.autoscaler.policy.Scaler}.
 */
@NullMarked
package dev.quayhand.autoscaler.policy;

import org.jspecify.annotations.NullMarked;
