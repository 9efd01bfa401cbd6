package dev.quayhand.benchmark.harness;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** What a process has used, as Linux counts it. */
final class Usage {
    private static final double TICKS_PER_SECOND = 100;
    private static final int USER_TIME_FIELD = 11;

    private final Path folder;

    Usage(long pid) {
        folder = Path.of("/proc", Long.toString(pid));
    }

    /** User and system time of every thread, those that have ended included. */
    double cpuSeconds() throws IOException {
        return seconds(Files.readString(folder.resolve("stat")));
    }

    /** The part of that which the JIT compiler's threads used. */
    double compilerSeconds() throws IOException {
        double total = 0;
        try (DirectoryStream<Path> threads = Files.newDirectoryStream(folder.resolve("task"))) {
            for (Path thread : threads) {
                String stat = readIfAlive(thread);
                total += stat.contains("CompilerThre") ? seconds(stat) : 0;
            }
        }
        return total;
    }

    double residentMegabytes() throws IOException {
        String status = Files.readString(folder.resolve("status"));
        return Long.parseLong(status.replaceFirst("(?s).*VmRSS:\\s*(\\d+) kB.*", "$1")) / 1024.0;
    }

    private static String readIfAlive(Path thread) {
        try {
            return Files.readString(thread.resolve("stat"));
        } catch (IOException ended) {
            return "";
        }
    }

    private static double seconds(String stat) {
        String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1);
        return (Long.parseLong(fields[USER_TIME_FIELD]) + Long.parseLong(fields[USER_TIME_FIELD + 1]))
                / TICKS_PER_SECOND;
    }
}
