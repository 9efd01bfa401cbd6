/** A Spring Boot worker that books each payment once and sends a receipt. */
@NullMarked
package dev.quayhand.samples.ledger;

import org.jspecify.annotations.NullMarked;
