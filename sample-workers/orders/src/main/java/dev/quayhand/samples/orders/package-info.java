/** Batches of orders into an embedded SQL database, idempotently. */
@NullMarked
package dev.quayhand.samples.orders;

import org.jspecify.annotations.NullMarked;
