package dev.quayhand.chaos;

/** Ends a run that cannot go on. Its message counts as a violation, and the ledger is still balanced. */
final class Abandoned extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Abandoned(String why) {
        super(why);
    }
}
