package dev.quayhand.cli.work;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;

/**
 * Keeps texts on disk, so that memory need not hold them. Only this user can read the file, and on Unix it has no name
 * once it is open, so even kill -9 leaves nothing behind. One thread may add while any read.
 */
public final class Spool implements AutoCloseable {
    /** Where a text is. */
    public record Slot(long offset, int length) {}

    private final FileChannel file;
    private long end;

    public Spool() {
        try {
            file = FileChannel.open(Files.createTempFile("quayhand", ".spool"), READ, WRITE, DELETE_ON_CLOSE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Slot add(String text) {
        var bytes = ByteBuffer.wrap(text.getBytes(UTF_8));
        var slot = new Slot(end, bytes.remaining());
        try {
            while (bytes.hasRemaining()) {
                end += file.write(bytes, end);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return slot;
    }

    public String get(Slot slot) {
        var bytes = ByteBuffer.allocate(slot.length());
        try {
            while (bytes.hasRemaining()) {
                if (file.read(bytes, slot.offset() + bytes.position()) < 0) {
                    throw new EOFException("The temporary file was cut short.");
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return UTF_8.decode(bytes.flip()).toString();
    }

    @Override
    public void close() {
        try {
            file.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
