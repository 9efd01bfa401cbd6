/**
 * Scenarios that mistreat real worker processes. A {@link dev.quayhand.chaos.Stage} holds the service, the fault proxy
 * and the workers, and a {@link dev.quayhand.chaos.Ledger} accounts for every message without asking the engine.
 */
@NullMarked
package dev.quayhand.chaos;

import org.jspecify.annotations.NullMarked;
