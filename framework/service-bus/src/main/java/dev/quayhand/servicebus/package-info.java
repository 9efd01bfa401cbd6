/**
 * The Azure Service Bus transport. Workers and senders only need it on the class path; its public types are for tools
 * that browse and replay messages.
 */
@NullMarked
package dev.quayhand.servicebus;

import org.jspecify.annotations.NullMarked;
