package dev.quayhand.samples.thumbnails;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import dev.quayhand.QueueHandler;
import dev.quayhand.Worker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import javax.imageio.ImageIO;
import javax.imageio.ImageReader;
import javax.imageio.stream.FileImageInputStream;
import net.coobird.thumbnailator.Thumbnails;

/** Shrinks {@code photos/NAME} to {@code thumbnails/SIZE/NAME.png}, under the folder in {@code IMAGES_DIR}. */
public final class Thumbnailer {
    private static final long MOST_PIXELS = 64_000_000;

    /** What this constructor refuses is poisoned at once, with the reason. */
    public record Request(String photo, int size) {
        public Request {
            if (!photo.matches("[^/\\\\:.\\p{Cntrl}][^/\\\\:\\p{Cntrl}]*")) {
                throw new IllegalArgumentException("The photo must be a file name, without a folder");
            }
            if (size < 1 || size > 2048) {
                throw new IllegalArgumentException("The size must be 1 to 2048 pixels");
            }
        }
    }

    private final Path images;

    public Thumbnailer(Path images) {
        this.images = images;
    }

    // A photo takes a core and much of the heap, so add workers instead of concurrency.
    // One that is missing may still be uploading, and is retried.
    @QueueHandler(queue = "thumbnails", concurrency = 1, timeout = "2m", neverRetry = IllegalArgumentException.class)
    public void shrink(Request request) throws IOException {
        Path photo = images.resolve("photos").resolve(request.photo());
        requireImage(photo);

        // Renaming a finished file means that a crash or a repeat never leaves half of one.
        Path folder = Files.createDirectories(images.resolve("thumbnails/" + request.size()));
        Path draft = folder.resolve("." + UUID.randomUUID() + ".png");
        try {
            Thumbnails.of(photo.toFile()).size(request.size(), request.size()).toFile(draft.toFile());
            Files.move(draft, folder.resolve(request.photo() + ".png"), ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    /** Reads the header alone, since a small file can unpack to gigabytes. */
    private static void requireImage(Path photo) throws IOException {
        try (var input = new FileImageInputStream(photo.toFile())) {
            var readers = ImageIO.getImageReaders(input);
            if (!readers.hasNext()) {
                throw new IllegalArgumentException("The photo is not a JPEG, PNG, GIF, BMP or TIFF image");
            }
            ImageReader reader = readers.next();
            try {
                reader.setInput(input);
                if ((long) reader.getWidth(0) * reader.getHeight(0) > MOST_PIXELS) {
                    throw new IllegalArgumentException("The photo has more than " + MOST_PIXELS + " pixels");
                }
            } finally {
                reader.dispose();
            }
        }
    }

    public static void main(String[] args) {
        Path images = Path.of(System.getenv().getOrDefault("IMAGES_DIR", "."));
        Worker.of(new Thumbnailer(images)).run();
    }
}
