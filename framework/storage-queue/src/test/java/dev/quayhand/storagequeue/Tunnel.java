package dev.quayhand.storagequeue;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** An HTTP proxy that answers every CONNECT with a tunnel to one loopback port. */
final class Tunnel implements AutoCloseable {
    private interface Step {
        void run() throws IOException;
    }

    final List<String> requests = new CopyOnWriteArrayList<>();

    private final ServerSocket listener;

    Tunnel(int serverPort) {
        try {
            listener = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        inBackground(() -> {
            while (!listener.isClosed()) {
                Socket client = listener.accept();
                inBackground(() -> serve(client, serverPort));
            }
        });
    }

    int port() {
        return listener.getLocalPort();
    }

    private void serve(Socket client, int serverPort) throws IOException {
        try (client;
                Socket server = new Socket(InetAddress.getLoopbackAddress(), serverPort)) {
            var head = new BufferedReader(new InputStreamReader(client.getInputStream(), US_ASCII));
            requests.add(
                    head.lines().takeWhile(line -> !line.isEmpty()).toList().getFirst());
            client.getOutputStream().write("HTTP/1.1 200 OK\r\n\r\n".getBytes(US_ASCII));
            inBackground(() -> client.getInputStream().transferTo(server.getOutputStream()));
            server.getInputStream().transferTo(client.getOutputStream());
        }
    }

    private static void inBackground(Step step) {
        Thread.ofPlatform().daemon().start(() -> {
            try {
                step.run();
            } catch (IOException expected) {
                // One side has closed.
            }
        });
    }

    @Override
    public void close() {
        try {
            listener.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
