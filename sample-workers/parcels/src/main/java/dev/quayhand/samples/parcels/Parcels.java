package dev.quayhand.samples.parcels;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import dev.quayhand.QueueHandler;
import dev.quayhand.Queues;
import dev.quayhand.SendOptions;
import dev.quayhand.Worker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;

/** Turns the scans on the topic {@code parcels} into tracking pages and receipts, under {@code PARCELS_DIR}. */
public final class Parcels {
    public enum Step {
        COLLECTED,
        SORTED,
        DELIVERED
    }

    public record Scan(String parcel, Step step, String place) {
        public Scan {
            if (!parcel.matches("[A-Z0-9-]{1,40}")) {
                throw new IllegalArgumentException("A parcel's number is up to 40 capitals, digits and hyphens");
            }
        }
    }

    private final Path folder;

    public Parcels(Path folder) {
        this.folder = folder;
    }

    /** For the producer: each parcel is a session, and every subscription gets every scan. */
    public static void publish(Queues queues, List<Scan> scans) {
        queues.sender("parcels", Scan.class).sendAll(scans, scan -> SendOptions.DEFAULTS.withSessionId(scan.parcel()));
    }

    // The last scan wins, so one parcel's scans must run in order. Different parcels run side by side.
    @QueueHandler(queue = "parcels/subscriptions/tracking", sessions = true)
    public void track(Scan scan) throws IOException {
        write("tracking", scan.parcel(), scan.step() + " at " + scan.place());
    }

    // Order does not matter here, and a failure in one subscription never holds up the other.
    @QueueHandler(queue = "parcels/subscriptions/receipts")
    public void issueReceipt(Scan scan) throws IOException {
        if (scan.step() == Step.DELIVERED) {
            write("receipts", scan.parcel(), "Parcel " + scan.parcel() + " was delivered to " + scan.place());
        }
    }

    private void write(String kind, String parcel, String text) throws IOException {
        Path target = Files.createDirectories(folder.resolve(kind));
        Path draft = Files.writeString(target.resolve("." + UUID.randomUUID()), text);
        Files.move(draft, target.resolve(parcel + ".txt"), ATOMIC_MOVE);
    }

    public static void main(String[] args) {
        Path folder = Path.of(System.getenv().getOrDefault("PARCELS_DIR", "."));
        Worker.of(new Parcels(folder)).run();
    }
}
