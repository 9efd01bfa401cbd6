package dev.quayhand.cli;

/** The exit codes. Scripts depend on them, so they never change. */
final class Exit {
    static final int OK = 0;
    static final int FAILED = 1;
    static final int BAD_REQUEST = 2;
    static final int INCOMPLETE = 3;
    static final int NO_MATCH = 4;

    /** What a shell reports for a program that ends because its reader, such as head, has had enough. */
    static final int CLOSED_PIPE = 141;

    private Exit() {}
}
