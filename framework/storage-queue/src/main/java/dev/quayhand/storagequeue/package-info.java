/** The Azure Storage Queue transport. Applications only need it on their class path. */
@NullMarked
package dev.quayhand.storagequeue;

import org.jspecify.annotations.NullMarked;
