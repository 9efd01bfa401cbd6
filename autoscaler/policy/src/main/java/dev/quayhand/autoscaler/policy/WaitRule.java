package dev.quayhand.autoscaler.policy;

import java.time.Duration;
import java.util.List;

/** Sizes a fleet to a wait target. */
final class WaitRule {
    private static final double KEEP_WARM_SECONDS = 1800;

    private final Moment moment;
    private final double maxWait;
    private final JobModel job;
    private final Traffic traffic;
    private final double jobSeconds;
    private final double deadline;
    private final double need;

    WaitRule(Moment moment, double maxWait, JobModel job, Traffic traffic) {
        this.moment = moment;
        this.maxWait = maxWait;
        this.job = job;
        this.traffic = traffic;
        this.jobSeconds = job.seconds() / traffic.efficiency().share();
        this.deadline = 0.85 * maxWait;
        this.need = need();
    }

    Demand demand() {
        int grown = (int) Math.ceil(Math.max(need, Math.max(surge(), traffic.surge())) - 0.3);
        int kept = (int) Math.ceil(pods(traffic.slowRate()) - 0.3);
        Demand demand = new Demand(Math.max(0, Math.max(grown, Math.min(kept, moment.current()))), Reason.WAIT_TARGET);
        if (job.sessions() && moment.ready() == 0) {
            demand = demand.atMost(Math.max(1, moment.current()), Reason.WAIT_TARGET);
        }
        if (traffic.waiting() > 0) {
            return demand.atLeast(1, Reason.WAIT_TARGET);
        }
        if (maxWait < moment.startup() + 2 * Moment.TICK && moment.now() - traffic.lastWorkAt() < KEEP_WARM_SECONDS) {
            return demand.atLeast(1, Reason.KEPT_WARM);
        }
        return demand.replicas() == 0 ? new Demand(0, Reason.IDLE) : demand;
    }

    double holdSeconds() {
        return moment.startup() + 2 * Moment.TICK;
    }

    double surge() {
        double unreachable = 1 - deadline / (moment.startup() + Moment.TICK);
        return unreachable <= 0 ? 0 : 1.5 * unreachable * Math.min(need, pods(traffic.fastRate()));
    }

    private double pods(double rate) {
        return Math.max(0, rate) * jobSeconds / job.slotsPerPod();
    }

    private double need() {
        double lookahead = moment.startup() + Moment.TICK;
        double most =
                podsToStart(traffic.waiting() + Math.max(0, traffic.fastRate()) * lookahead, deadline + lookahead);
        Cohorts cohorts = traffic.cohorts();
        for (int i = 0; i < cohorts.size(); i++) {
            most = Math.max(most, podsToStart(cohorts.position(i), cohorts.arrivedAt(i) + deadline - moment.now()));
        }
        return most;
    }

    private double podsToStart(double messages, double within) {
        double work = pods(messages);
        double shortest = Math.max(moment.startup() / 2, 20);
        double withReady = work / Math.max(within, shortest);
        if (withReady <= moment.ready()) {
            return withReady;
        }
        double horizon = Math.max(within, moment.startup() + shortest);
        double supply = moment.ready() * horizon;
        List<Duration> ages = moment.pods().startingAges();
        for (int i = 0; i < moment.current() - moment.ready(); i++) {
            double age = i < ages.size() ? Durations.seconds(ages.get(i)) : 0;
            supply += horizon - Math.max(0, moment.startup() - age) + jobSeconds;
        }
        return Math.max(moment.ready(), moment.current() + (work - supply) / (horizon - moment.startup() + jobSeconds));
    }
}
