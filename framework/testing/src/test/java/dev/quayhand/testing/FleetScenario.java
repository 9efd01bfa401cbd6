package dev.quayhand.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;

/** A test with a fleet of its own. */
abstract class FleetScenario {
    final Fleet fleet;

    FleetScenario(Service service) {
        fleet = new Fleet(service, 1);
    }

    @AfterEach
    void closeFleet() {
        fleet.close();
    }

    void runFor(Duration duration) {
        fleet.time.runFor(duration);
    }

    void awaitWithin(Duration limit, BooleanSupplier condition) {
        assertThat(fleet.time.runUntil(condition, limit)).as("within %s", limit).isTrue();
    }

    List<String> poisoned() {
        return fleet.service.poisoned("jobs").stream().map(Poisoned::text).toList();
    }
}
