/**
 * The transport for Azure Queue Storage. Applications only put it on the class path.
 *
 * <p>Requests go through the Azure SDK's pipeline, credentials and models, but not through its {@code QueueClient},
 * whose reflective proxy costs start-up time and CPU. A test holds the requests to those that {@code QueueClient} sends.
 */
@NullMarked
package dev.quayhand.storagequeue;

import org.jspecify.annotations.NullMarked;
