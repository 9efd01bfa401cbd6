package dev.quayhand.testing;

import dev.quayhand.Message;
import dev.quayhand.spi.Cause;
import dev.quayhand.testing.Fleet.Pod;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What really happened in a simulation, kept apart from the engine's own view, and the promises that it must satisfy. */
final class Ledger {
    /** How many different messages must fail in a row for an outage to count as detectable. */
    private static final int DETECTABLE = 8;

    private static final boolean REPLAYING = Long.getLong("seeds", 0) == 1;

    enum Promise {
        NOTHING_IS_LOST,
        ONE_HOLDER,
        POISONED_FOR_ITS_OWN_FAILURE,
        NOTHING_BAD_LOOPS,
        NO_ENVELOPE,
        SESSIONS_IN_ORDER
    }

    /** How a message treats its handler. */
    enum Kind {
        HEALTHY,
        SLOW,
        SNOOZES,
        FLAKY,
        FAILS,
        HANGS,
        REJECTED,
        UNDECODABLE,
        HALTS_THE_JVM;

        boolean isBad() {
            return compareTo(FAILS) >= 0;
        }
    }

    /** One message, through all its copies. */
    static final class Item {
        final Kind kind;
        final String text;
        final Item previousInSession;
        int runs;
        boolean succeeded;
        boolean failedByItself;
        boolean failedInAnOutage;

        /** Deliveries that counted as crashes although no neighbour was to blame: a kill, or a lost reply. */
        int suspiciousDeliveries;

        int causeWritesFailed;

        Item(Kind kind, int number, Item previousInSession) {
            this.kind = kind;
            this.text = kind == Kind.UNDECODABLE ? "not a number " + number : Integer.toString(number);
            this.previousInSession = previousInSession;
        }

        @Override
        public String toString() {
            return kind + " message '" + text + "'";
        }
    }

    record Run(Pod pod, Message<Integer> message) {}

    final Map<String, Item> items = new LinkedHashMap<>();
    final List<Run> running = new ArrayList<>();
    final Map<Promise, String> violations = new EnumMap<>(Promise.class);

    /** Sound messages that were poisoned in a way that the promises allow. */
    final Set<Item> blamedForOutages = new HashSet<>();

    final Set<Item> takenForKillers = new HashSet<>();

    private final Fleet fleet;
    private final Map<Pod, Set<String>> everFailed = new HashMap<>();
    private final Map<Pod, Integer> newFailuresInARow = new HashMap<>();
    private final Map<String, Pod> lastRunBy = new HashMap<>();
    private final Map<Pod, List<Instant[]>> detected = new HashMap<>();

    Ledger(Fleet fleet) {
        this.fleet = fleet;
    }

    void require(boolean holds, Promise promise, Object subject, String problem) {
        if (!holds) {
            violations.putIfAbsent(promise, "at " + fleet.elapsed() + ", " + subject + " " + problem);
        }
    }

    /** Tells the story of a run, when a single seed is replayed. */
    void trace(Pod pod, String event, Object subject) {
        if (REPLAYING) {
            System.out.printf("%9.3f %s %s %s%n", fleet.time.now() / 1e9, pod, event, subject);
        }
    }

    void onDelivered(String id, String text) {
        require(
                running.stream()
                        .noneMatch(run -> run.message().id().equals(id)
                                && !run.message().isCancelled()
                                && !run.pod().process.isDead()),
                Promise.ONE_HOLDER,
                items.get(text),
                "was delivered again while its handler had not been told");
    }

    void onStart(Pod pod, Item item, Message<Integer> message) {
        trace(pod, "starts attempt " + message.attempt() + " of", item);
        item.runs++;
        lastRunBy.put(message.id(), pod);
        Item previous = item.previousInSession;
        require(
                previous == null
                        || previous.succeeded
                        || !fleet.service.texts("jobs").contains(previous.text),
                Promise.SESSIONS_IN_ORDER,
                item,
                "started before " + previous);
    }

    void onSuccess(Pod pod, Item item) {
        trace(pod, "succeeds with", item);
        item.succeeded = true;
        newFailuresInARow.remove(pod);
        detected.getOrDefault(pod, List.of()).stream()
                .filter(period -> period[1] == null)
                .forEach(period -> period[1] = fleet.time.instant());
    }

    /** A message has failed on its own, not as one of a batch. */
    void onFailure(Pod pod, Message<Integer> message) {
        trace(pod, "fails with", items.get(message.body().toString()));
        boolean isNew = everFailed
                .computeIfAbsent(pod, key -> new HashSet<>())
                .add(message.body().toString());
        if (isNew && !message.isCancelled() && newFailuresInARow.merge(pod, 1, Integer::sum) == DETECTABLE) {
            detected.computeIfAbsent(pod, key -> new ArrayList<>()).add(new Instant[] {fleet.time.instant(), null});
        }
    }

    Pod lastToRun(String id) {
        return lastRunBy.get(id);
    }

    /** Checks one poison record of a message. */
    void onPoisoned(Pod pod, Item item, Cause cause) {
        if (item.kind.isBad() || item.failedByItself) {
            return;
        }
        boolean unlucky = cause.reason() == Cause.Reason.CRASHED && item.suspiciousDeliveries > 0;
        // The cause's time is the worker's estimate of the service's clock.
        boolean quietOutage = cause.reason() == Cause.Reason.FAILED
                && item.failedInAnOutage
                && detected.getOrDefault(pod, List.of()).stream()
                        .noneMatch(period -> period[0].plusSeconds(3).isBefore(cause.poisonedAt())
                                && (period[1] == null
                                        || period[1].minusSeconds(3).isAfter(cause.poisonedAt())));
        require(unlucky || quietOutage, Promise.POISONED_FOR_ITS_OWN_FAILURE, item, "was poisoned: " + cause.reason());
        (unlucky ? takenForKillers : blamedForOutages).add(item);
    }

    /** Checks the end state, given the texts in the poison queue. */
    void onEnd(boolean idle, List<String> poisoned) {
        require(idle, Promise.NOTHING_BAD_LOOPS, fleet.service.texts("jobs"), "never left the queue");
        for (Item item : items.values()) {
            require(!idle || item.succeeded || poisoned.contains(item.text), Promise.NOTHING_IS_LOST, item, "vanished");
        }
    }
}
