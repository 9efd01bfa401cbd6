package dev.quayhand.autoscaler.policy;

import static java.util.stream.Collectors.joining;

import java.util.List;

/** Carries every fault of a policy, so that its author can fix them in one go. */
public final class InvalidPolicyException extends IllegalArgumentException {
    private static final long serialVersionUID = 1L;

    private final transient List<Problem> problems;

    InvalidPolicyException(List<Problem> problems) {
        super(problems.stream().map(Problem::toString).collect(joining(" ")));
        this.problems = List.copyOf(problems);
    }

    public List<Problem> problems() {
        return problems;
    }
}
