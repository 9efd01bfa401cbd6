/** Lets handlers take CloudEvents as Event Grid delivers them. */
@NullMarked
package dev.quayhand.cloudevents;

import org.jspecify.annotations.NullMarked;
