/** Runs the contenders against the fixture servers and reports. */
@NullMarked
package dev.quayhand.benchmark.harness;

import org.jspecify.annotations.NullMarked;
