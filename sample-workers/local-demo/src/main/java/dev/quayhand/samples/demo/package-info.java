/** What {@code sample-workers/demo} runs. */
@NullMarked
package dev.quayhand.samples.demo;

import org.jspecify.annotations.NullMarked;
