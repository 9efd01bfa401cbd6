package dev.quayhand.cli;

import dev.quayhand.cli.text.Terminal;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** Gives a subcommand the run's {@link Context}. */
@Command(sortOptions = false, abbreviateSynopsis = true)
abstract class BaseCommand implements Callable<Integer> {
    static final String QUEUE =
            "A queue, or topic/subscriptions/name. Add @name for the connection in QUAYHAND_CONNECTIONS_NAME.";

    @Spec
    @SuppressWarnings("NullAway.Init") // Picocli sets it.
    CommandSpec spec;

    final Context context() {
        return ((Quayhand) spec.root().userObject()).context;
    }

    final Terminal terminal() {
        return context().terminal();
    }
}
