package dev.quayhand.storagequeue;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LaneTest {
    private final Lane lane = new Lane(40);
    private final List<Integer> entered = new ArrayList<>();

    private record Entrant(Runnable action, boolean gaveUp) implements Lane.Entrant {
        @Override
        public void enter() {
            action.run();
        }
    }

    @Test
    void widensWithEachAnswerUpToItsLimitAndKeepsOrder() {
        IntStream.range(0, 200).forEach(i -> lane.join(new Entrant(() -> entered.add(i), false)));
        assertThat(entered).hasSize(Lane.FIRST_WIDTH);

        lane.leave(false);
        assertThat(entered).hasSize(Lane.FIRST_WIDTH + 1);
        lane.leave(true);
        assertThat(entered).hasSize(Lane.FIRST_WIDTH + 3);

        IntStream.range(2, 100).forEach(i -> lane.leave(true));
        assertThat(entered).hasSize(100 + 40).isSorted();
    }

    @Test
    void skipsThoseWhoGaveUpAndSurvivesALongQueueThatFailsAtOnce() {
        IntStream.range(0, Lane.FIRST_WIDTH).forEach(i -> lane.join(new Entrant(() -> {}, false)));
        lane.join(new Entrant(() -> entered.add(0), true));
        IntStream.range(0, 100_000).forEach(i -> lane.join(new Entrant(() -> lane.leave(false), false)));
        lane.join(new Entrant(() -> entered.add(1), false));

        lane.leave(false);

        assertThat(entered).containsExactly(1);
    }
}
