package dev.quayhand.cli.doctor;

import dev.quayhand.ConfigurationException;
import dev.quayhand.QueueException;
import dev.quayhand.cli.work.Errors;
import java.util.Locale;

/** The result of one check. Unless it is fine, the detail says what to grant or change. */
public record Finding(Status status, String check, String detail) {
    /** How much it matters. */
    public enum Status {
        OK,
        /** A worker runs, but something else will not, or only with the right setting. */
        WARN,
        /** A worker cannot run. */
        FAIL;

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    static Finding ok(String check, String detail) {
        return new Finding(Status.OK, check, detail);
    }

    static Finding warn(String check, String detail) {
        return new Finding(Status.WARN, check, detail);
    }

    /** Tries something that is needed for the given purpose, as in "renew leases". */
    static Finding probe(String check, String purpose, Status otherwise, Runnable attempt) {
        try {
            attempt.run();
            return ok(check, "Allowed. Needed to " + purpose + ".");
        } catch (QueueException | ConfigurationException e) {
            return new Finding(otherwise, check, Errors.describe(e) + " Needed to " + purpose + ".");
        }
    }
}
