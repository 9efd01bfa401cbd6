package dev.quayhand;

import java.util.List;

/**
 * How a worker is doing. An outage of Azure or of a dependency changes neither flag, since no restart would help.
 *
 * @param live false if only a restart can help, as when a handler ignores its timeout
 * @param ready false while starting or draining, and while a queue or right that the worker needs is missing
 * @param problems what is wrong, one sentence each
 */
public record Health(boolean live, boolean ready, List<String> problems) {
    public Health {
        problems = List.copyOf(problems);
    }
}
