/** One Service Bus topic with two subscriptions, one of them ordered by session. */
@NullMarked
package dev.quayhand.samples.parcels;

import org.jspecify.annotations.NullMarked;
