/** The commands that need no cluster: {@code check}, {@code simulate}, {@code tune} and the benchmark. */
@NullMarked
package dev.quayhand.autoscaler.simulator.cli;

import org.jspecify.annotations.NullMarked;
