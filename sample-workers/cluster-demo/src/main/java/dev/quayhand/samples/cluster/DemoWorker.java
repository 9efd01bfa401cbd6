package dev.quayhand.samples.cluster;

import dev.quayhand.QueueHandler;
import dev.quayhand.Worker;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;

/** What the pods run. A job is a slow call to the {@link Backend}, and then a second call that commits it. */
public final class DemoWorker {
    private final URI backend;

    public record Job(int id, long millis) {}

    private DemoWorker(URI backend) {
        this.backend = backend;
    }

    @QueueHandler(queue = "jobs")
    public void run(Job job) throws IOException {
        call("/work/" + job.id() + "/" + job.millis());
        call("/commit/" + job.id());
    }

    private void call(String path) throws IOException {
        try (InputStream reply = backend.resolve(path).toURL().openStream()) {
            reply.readAllBytes();
        }
    }

    public static void main(String[] args) {
        Worker.of(new DemoWorker(URI.create(System.getenv("BACKEND_URL")))).run();
    }
}
