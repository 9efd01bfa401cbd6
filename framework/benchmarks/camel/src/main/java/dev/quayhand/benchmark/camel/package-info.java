/** Apache Camel as a contender. */
@NullMarked
package dev.quayhand.benchmark.camel;

import org.jspecify.annotations.NullMarked;
