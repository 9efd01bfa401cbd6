/** Spring Cloud Azure as a contender. */
@NullMarked
package dev.quayhand.benchmark.spring;

import org.jspecify.annotations.NullMarked;
