package dev.quayhand.storagequeue;

import static dev.quayhand.storagequeue.Lane.SCOUTS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quayhand.storagequeue.Lane.Place;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class LaneTest {
    private static final int MAX_OPEN = 30;

    private final List<Runnable> timers = new ArrayList<>();
    private final List<Place> open = new ArrayList<>();
    private long now;
    private final Lane lane = new Lane(MAX_OPEN, () -> now, (delay, task) -> timers.add(task));

    private record Entrant(Consumer<Place> action, boolean gaveUp) implements Lane.Entrant {
        @Override
        public void enter(Place place) {
            action.accept(place);
        }
    }

    @Test
    void widensByAFewConnectionsEachRoundUpToItsLimit() {
        join(1000);

        assertThat(List.of(round(true), round(true), round(true), round(true), round(true)))
                .containsExactly(SCOUTS, 2 * SCOUTS, 3 * SCOUTS, MAX_OPEN, MAX_OPEN);
    }

    @Test
    void startsAgainWithAFewOnceItsConnectionsHaveBroken() {
        warmUp();
        join(1000);

        assertThat(List.of(round(false), round(false))).containsExactly(MAX_OPEN, SCOUTS);
    }

    @Test
    void startsAgainWithAFewOnceItsConnectionsHaveLainIdle() {
        warmUp();
        now += 3 * Lane.MEMORY.toNanos();
        join(1000);

        assertThat(open).hasSize(SCOUTS);
    }

    @Test
    void scoutsThatHangMakeWayForOthers() {
        join(1000);

        List.copyOf(timers).forEach(Runnable::run);

        assertThat(open).hasSize(2 * SCOUTS);
    }

    @Test
    void skipsThoseWhoGaveUpAndSurvivesALongQueueThatFailsAtOnce() {
        join(SCOUTS);
        List<String> entered = new ArrayList<>();
        lane.join(new Entrant(place -> entered.add("late"), true));
        for (int i = 0; i < 100_000; i++) {
            lane.join(new Entrant(place -> place.leave(false), false));
        }
        lane.join(new Entrant(place -> entered.add("last"), false));

        open.getFirst().leave(false);

        assertThat(entered).containsExactly("last");
    }

    private void warmUp() {
        join(200);
        while (!open.isEmpty()) {
            round(true);
        }
    }

    private void join(int count) {
        for (int i = 0; i < count; i++) {
            lane.join(new Entrant(open::add, false));
        }
    }

    /** Ends every open request, and tells how many there were. */
    private int round(boolean answered) {
        List<Place> ending = List.copyOf(open);
        open.clear();
        ending.forEach(place -> place.leave(answered));
        return ending.size();
    }
}
