/** Runs the queue handlers of a Spring Boot application's beans. */
@NullMarked
package dev.quayhand.spring;

import org.jspecify.annotations.NullMarked;
