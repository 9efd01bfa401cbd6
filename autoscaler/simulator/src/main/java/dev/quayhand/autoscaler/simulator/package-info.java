/**
 * Runs the autoscaler's decision, or a model of KEDA, over every message of a trace on virtual time. Start at {@link
 * dev.quayhand.autoscaler.simulator.Simulator}.
 */
@NullMarked
package dev.quayhand.autoscaler.simulator;

import org.jspecify.annotations.NullMarked;
