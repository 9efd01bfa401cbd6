package dev.quayhand.samples.demo;

import static java.util.stream.Collectors.joining;

import dev.quayhand.fixtures.process.ChildJvm;
import dev.quayhand.samples.demo.DemoWorker.Event;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;

/** The two worker processes, and what they have said. */
final class Crew implements AutoCloseable {
    private final Path log = Files.createTempFile("quayhand-demo-", ".log");
    private final Queue<Runnable> unheard = new ConcurrentLinkedQueue<>();
    private final Listener listener;
    private final List<Member> members;

    interface Listener {
        void onEvent(String worker, Event event, int task, int attempt);
    }

    private final class Member {
        final String name;
        final ChildJvm jvm;
        boolean ready;
        int completed;

        Member(String name, Map<String, String> environment) {
            this.name = name;
            this.jvm = ChildJvm.start(
                    DemoWorker.class, ChildJvm.QUICK_START, environment, log, line -> unheard.add(() -> hear(line)));
        }

        private void hear(String line) {
            if (line.equals(DemoWorker.READY)) {
                ready = true;
            } else if (line.matches("[A-Z]+ \\d+ \\d+")) {
                String[] words = line.split(" ", -1);
                Event event = Event.valueOf(words[0]);
                completed += event == Event.COMPLETED ? 1 : 0;
                listener.onEvent(name, event, Integer.parseInt(words[1]), Integer.parseInt(words[2]));
            }
        }
    }

    Crew(Map<String, String> environment, Listener listener) throws IOException {
        this.listener = listener;
        this.members = Stream.of("worker A", "worker B")
                .map(name -> new Member(name, environment))
                .toList();
    }

    /** Passes what the workers have said since the last call to the listener, on this thread. */
    void listen() {
        for (Runnable line = unheard.poll(); line != null; line = unheard.poll()) {
            line.run();
        }
    }

    boolean isReady() {
        return members.stream().allMatch(member -> member.ready);
    }

    long running() {
        return members.stream()
                .filter(member -> member.jvm.exitCode().isEmpty())
                .count();
    }

    boolean isWhole() {
        return running() == members.size();
    }

    String shares() {
        return members.stream()
                .map(member -> member.name + " " + member.completed)
                .collect(joining(", "));
    }

    void terminate() {
        members.forEach(member -> member.jvm.terminate());
    }

    String log() throws IOException {
        return Files.readString(log);
    }

    @Override
    public void close() throws IOException {
        members.forEach(member -> member.jvm.close());
        Files.deleteIfExists(log);
    }
}
