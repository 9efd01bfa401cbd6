package dev.quayhand.autoscaler.simulator.cli;

import dev.quayhand.autoscaler.simulator.InputException;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** Reports bad input as its message alone, with exit code 1. */
abstract class OfflineCommand implements Callable<Integer> {
    @Spec
    @SuppressWarnings("NullAway.Init") // picocli sets it.
    CommandSpec spec;

    abstract void run(PrintWriter out);

    @Override
    public final Integer call() {
        try {
            run(spec.commandLine().getOut());
            return 0;
        } catch (InputException e) {
            spec.commandLine().getErr().println(e.getMessage());
            return 1;
        } finally {
            spec.commandLine().getOut().flush();
            spec.commandLine().getErr().flush();
        }
    }
}
