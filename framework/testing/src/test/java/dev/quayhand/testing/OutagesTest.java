package dev.quayhand.testing;

import static dev.quayhand.testing.Scripts.batch;
import static dev.quayhand.testing.Scripts.single;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quayhand.SendOptions;
import dev.quayhand.spi.Cause.Reason;
import dev.quayhand.testing.Fleet.Pod;
import java.io.IOException;
import java.net.ConnectException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A dependency that is down must not look like bad messages, nor bad messages like a dependency that is down. */
@ParameterizedClass
@EnumSource
class OutagesTest extends FleetScenario {
    private final Set<String> done = new HashSet<>();
    private Predicate<Pod> down = pod -> true;
    private int calls;

    OutagesTest(Service service) {
        super(service);
    }

    enum Restart {
        NONE(pod -> {}),
        ROLLING(Pod::replace),
        KILLED(Pod::crash);

        @SuppressWarnings("ImmutableEnumChecker") // Method references hold no state.
        final Consumer<Pod> action;

        Restart(Consumer<Pod> action) {
            this.action = action;
        }
    }

    @ParameterizedTest
    @EnumSource
    void tenMinutesDownPoisonsNothingAndWorkResumesAtOnce(Restart halfWay) {
        fleet.send("jobs", "good", 1000);
        startWorkers(3);
        runFor(ofMinutes(5));
        List.copyOf(fleet.pods).forEach(halfWay.action);
        runFor(ofMinutes(5));
        assertThat(fleet.pods)
                .allMatch(pod -> pod.status().breakerOpen()
                        && pod.worker.engine.currentHealth().live());

        down = pod -> false;
        Duration recovery = fleet.elapsed();
        // Those that failed before a breaker opened are waiting out an ordinary backoff.
        awaitWithin(ofSeconds(30), () -> done.size() >= 970);
        System.out.printf(
                "%s, restart %s: 97%% done %s after recovery, %d calls%n",
                fleet.service.name(), halfWay, fleet.elapsed().minus(recovery), calls);
        awaitWithin(ofMinutes(10), fleet::isIdle);
        assertThat(done).hasSize(1000);
        assertThat(poisoned()).isEmpty();
    }

    @Test
    void restartsBeyondTheAttemptsPoisonNothing() {
        fleet.send("jobs", "good", 100);
        startWorkers(1);
        for (int restart = 0; restart < 20; restart++) {
            runFor(ofMinutes(1));
            fleet.pods.getFirst().replace();
        }
        runFor(ofMinutes(1));
        down = pod -> false;

        awaitWithin(ofMinutes(10), fleet::isIdle);
        assertThat(done).hasSize(100);
        assertThat(poisoned()).isEmpty();
    }

    @Test
    void dependencyThatRecoversForAMomentPoisonsNothing() {
        fleet.send("jobs", "good", 500);
        startWorkers(1);
        runFor(ofMinutes(8));
        down = pod -> done.size() >= 20;
        runFor(ofMinutes(30));
        down = pod -> false;

        awaitWithin(ofMinutes(10), fleet::isIdle);
        assertThat(poisoned()).isEmpty();
    }

    @Test
    void singleAttemptIsNotSpentOnAnOutage() {
        fleet.set("maxAttempts", 1).set("concurrency", 1).send("jobs", "good", 50);
        startWorkers(1);
        runFor(ofMinutes(10));
        down = pod -> false;

        awaitWithin(ofMinutes(1), fleet::isIdle);
        assertThat(poisoned()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void batchesSurviveAnOutage(boolean named) {
        fleet.set("outageOn", named ? ConnectException.class : "").send("jobs", "good", 1000);
        fleet.start(pod -> batch(batch -> {
            for (String body : batch.bodies()) {
                work(pod, body);
            }
        }));
        runFor(ofMinutes(10));
        down = pod -> false;

        awaitWithin(ofSeconds(30), fleet::isIdle);
        assertThat(poisoned()).isEmpty();
    }

    @Test
    void workerWithAnOutageOfItsOwnLetsOthersHaveItsMessages() {
        fleet.send("jobs", "good", 200);
        startWorkers(1);
        Pod broken = fleet.pods.getFirst();
        down = broken::equals;
        runFor(ofMinutes(2));
        startWorkers(1);

        awaitWithin(ofMinutes(10), () -> done.size() >= 180);

        assertThat(poisoned()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void thousandBadMessagesDoNotBlockTheGoodOnesBehindThem(int workers) {
        down = pod -> false;
        fleet.send("jobs", "bad", 1000);
        fleet.send("jobs", "good", 1000);
        startWorkers(workers);

        awaitWithin(ofMinutes(10), () -> done.size() == 1000);
        Duration good = fleet.elapsed();
        awaitWithin(ofHours(3), fleet::isIdle);
        System.out.printf(
                "%s, %d workers: good done in %s, bad poisoned in %s%n",
                fleet.service.name(), workers, good, fleet.elapsed());
        assertThat(poisoned()).hasSize(1000).allMatch(text -> text.startsWith("bad"));
    }

    @Test
    void nothingButBadMessagesEndInPoisonAfterAnHour() {
        down = pod -> false;
        fleet.send("jobs", "bad", 50);
        startWorkers(2);
        runFor(ofMinutes(59));
        assertThat(poisoned()).isEmpty();

        awaitWithin(ofHours(2), fleet::isIdle);
        assertThat(poisoned()).hasSize(50);
    }

    @Test
    void fewBadMessagesNeverOpenTheBreaker() {
        fleet.send("jobs", "bad", 7);
        startWorkers(1);

        awaitWithin(
                ofMinutes(10),
                () -> fleet.isIdle() || fleet.pods.getFirst().status().breakerOpen());
        assertThat(poisoned()).hasSize(7);
    }

    @Test
    void onlyNamedExceptionsOpenTheBreaker() {
        down = pod -> false;
        fleet.set("outageOn", ConnectException.class).send("jobs", "bad", 50);
        startWorkers(1);

        awaitWithin(ofMinutes(10), fleet::isIdle);
        assertThat(calls).isEqualTo(250);
    }

    @Test
    void withoutTheBreakerAnOutageUsesUpAttempts() {
        fleet.set("breaker", false).send("jobs", "good", 50);
        startWorkers(1);

        awaitWithin(ofMinutes(10), fleet::isIdle);
        assertThat(poisoned()).hasSize(50);
    }

    @Test
    void parkedMessageIsPoisonedRatherThanLeftToExpire() {
        fleet.queues
                .sender("jobs", String.class)
                .sendAll(
                        IntStream.range(0, 30).mapToObj(i -> "good" + i).toList(),
                        text -> SendOptions.DEFAULTS.withTimeToLive(ofMinutes(25)));
        startWorkers(1);
        runFor(ofMinutes(30));

        assertThat(fleet.service.poisoned("jobs"))
                .hasSize(30)
                .allMatch(p -> p.cause().reason() == Reason.EXPIRING);
    }

    private void startWorkers(int count) {
        for (int i = 0; i < count; i++) {
            fleet.start(pod -> single(message -> work(pod, message.body())));
        }
    }

    private void work(Pod pod, String body) throws IOException, InterruptedException {
        calls++;
        pod.sleep(ofMillis(50));
        if (down.test(pod)) {
            throw new ConnectException();
        }
        if (body.startsWith("bad")) {
            throw new IOException();
        }
        done.add(body);
    }
}
