package dev.quayhand.benchmark.harness;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Measures some rows of the table, once, for these contenders. */
interface Scenario {
    void run(Bench bench, List<Contender> contenders) throws Exception;

    /** The same for one contender. */
    interface Single {
        void run(Bench bench, Contender contender) throws Exception;
    }

    static Scenario inTurn(Single single) {
        return (bench, contenders) -> {
            for (Contender contender : contenders) {
                single.run(bench, contender);
            }
        };
    }

    /** For rows that are nearly all waiting, in which contenders do not disturb each other. */
    static Scenario sideBySide(Single single) {
        return (bench, contenders) -> {
            List<Callable<Contender>> tasks = new ArrayList<>();
            for (Contender contender : contenders) {
                tasks.add(() -> {
                    single.run(bench, contender);
                    return contender;
                });
            }
            try (ExecutorService threads = Executors.newCachedThreadPool()) {
                for (Future<Contender> result : threads.invokeAll(tasks)) {
                    result.get();
                }
            }
        };
    }
}
