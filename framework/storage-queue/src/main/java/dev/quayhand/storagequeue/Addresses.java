package dev.quayhand.storagequeue;

import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/**
 * Looks up host names off the caller's thread. A known host is looked up again in the background, so slow or failing DNS
 * never holds up a renewal.
 */
final class Addresses {
    private static final long FRESH_NANOS = TimeUnit.SECONDS.toNanos(10);
    private static final int MAX_HOSTS = 10_000;

    private record Lookup(CompletableFuture<InetAddress> address, long startedAt) {}

    private final Map<String, Lookup> lookups = new ConcurrentHashMap<>();

    CompletableFuture<InetAddress> of(String host) {
        long now = System.nanoTime();
        Lookup last = lookups.get(host);
        if (last == null || last.address().isCompletedExceptionally()) {
            if (lookups.size() > MAX_HOSTS) {
                lookups.clear();
            }
            Lookup first = new Lookup(lookUp(host), now);
            lookups.put(host, first);
            return first.address();
        }
        if (now - last.startedAt() > FRESH_NANOS && lookups.replace(host, last, new Lookup(last.address(), now))) {
            var unused = lookUp(host)
                    .thenAccept(found -> lookups.put(host, new Lookup(CompletableFuture.completedFuture(found), now)));
        }
        return last.address();
    }

    private static CompletableFuture<InetAddress> lookUp(String host) {
        return CompletableFuture.supplyAsync(
                () -> {
                    try {
                        return InetAddress.getAllByName(host)[0];
                    } catch (UnknownHostException e) {
                        throw new UncheckedIOException(e);
                    }
                },
                Background.BLOCKING);
    }
}
