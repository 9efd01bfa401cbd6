/** The Service Bus SDK's processor as a contender. */
@NullMarked
package dev.quayhand.benchmark.processor;

import org.jspecify.annotations.NullMarked;
