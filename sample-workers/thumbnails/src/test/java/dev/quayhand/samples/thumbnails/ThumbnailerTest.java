package dev.quayhand.samples.thumbnails;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quayhand.samples.thumbnails.Thumbnailer.Request;
import dev.quayhand.spi.Cause;
import dev.quayhand.testing.TestWorker;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ThumbnailerTest {
    @RegisterExtension
    final TestWorker worker = TestWorker.of();

    @TempDir
    Path images;

    @BeforeEach
    void addHandler() throws IOException {
        Files.createDirectory(images.resolve("photos"));
        worker.add(new Thumbnailer(images));
    }

    @Test
    void keepsProportionsAndToleratesRepeats() throws IOException {
        upload("Harbour at dawn (1).jpg", "jpeg", 800, 600);

        worker.send("thumbnails", new Request("Harbour at dawn (1).jpg", 200));
        worker.send("thumbnails", new Request("Harbour at dawn (1).jpg", 200));
        worker.runUntilIdle();

        Path folder = images.resolve("thumbnails/200");
        BufferedImage thumbnail =
                ImageIO.read(folder.resolve("Harbour at dawn (1).jpg.png").toFile());
        assertThat(thumbnail.getWidth()).isEqualTo(200);
        assertThat(thumbnail.getHeight()).isEqualTo(150);
        assertThat(folder.toFile().list()).hasSize(1);
        assertThat(worker.completed("thumbnails")).isEqualTo(2);
    }

    @Test
    void waitsForAPhotoThatIsStillUploading() throws IOException {
        worker.send("thumbnails", new Request("late.png", 64));
        worker.runFor(Duration.ofSeconds(30));
        assertThat(worker.remaining("thumbnails")).hasSize(1);

        upload("late.png", "png", 100, 100);
        worker.runUntilIdle();

        assertThat(images.resolve("thumbnails/64/late.png.png")).isNotEmptyFile();
    }

    @Test
    void poisonsWhatIsNoImageWithoutRetrying() throws IOException {
        Files.writeString(images.resolve("photos/notes.jpg"), "Not a photo");

        Cause cause = causeOfPoisoning(new Request("notes.jpg", 64));

        assertThat(cause.description()).contains("not a JPEG");
        assertThat(cause.attempts()).isEqualTo(1);
    }

    @Test
    void poisonsAnImageThatWouldFillTheHeap() throws IOException {
        upload("huge.png", "png", 8001, 8000);

        assertThat(causeOfPoisoning(new Request("huge.png", 64)).description()).contains("more than 64000000 pixels");
    }

    @ParameterizedTest
    @ValueSource(strings = {"../outside.png", "/outside.png", "a/b.png", "..", ""})
    void staysInItsFolder(String photo) {
        Cause cause = causeOfPoisoning("{\"photo\":\"" + photo + "\",\"size\":64}");

        assertThat(cause.reason()).isEqualTo(Cause.Reason.UNDECODABLE);
    }

    private Cause causeOfPoisoning(Object body) {
        worker.send("thumbnails", body);
        worker.runUntilIdle();
        return worker.poisoned("thumbnails").getFirst().cause();
    }

    private void upload(String name, String format, int width, int height) throws IOException {
        var image = new BufferedImage(width, height, BufferedImage.TYPE_BYTE_GRAY);
        ImageIO.write(image, format, images.resolve("photos").resolve(name).toFile());
    }
}
