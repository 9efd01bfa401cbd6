/** The transport for Azure Queue Storage, on the Azure SDK. Applications only put it on the class path. */
@NullMarked
package dev.quayhand.storagequeue;

import org.jspecify.annotations.NullMarked;
