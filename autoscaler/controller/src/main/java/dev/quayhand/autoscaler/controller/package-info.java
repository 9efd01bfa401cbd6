/** The autoscaler's executable, and the loop that carries out each policy. */
@NullMarked
package dev.quayhand.autoscaler.controller;

import org.jspecify.annotations.NullMarked;
