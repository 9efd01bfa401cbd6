/** What long work needs: retries, pacing, cancellation, scratch space and errors. */
@NullMarked
package dev.quayhand.cli.work;

import org.jspecify.annotations.NullMarked;
