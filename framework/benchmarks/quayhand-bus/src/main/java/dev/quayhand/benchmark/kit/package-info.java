/** Times the test kit. */
@NullMarked
package dev.quayhand.benchmark.kit;

import org.jspecify.annotations.NullMarked;
