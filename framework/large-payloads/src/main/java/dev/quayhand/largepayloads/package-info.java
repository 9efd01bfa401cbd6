/** Keeps bodies that pass a queue's size limit in Blob Storage. */
@NullMarked
package dev.quayhand.largepayloads;

import org.jspecify.annotations.NullMarked;
