package dev.quayhand.autoscaler.policy;

import java.time.Duration;
import java.util.List;

/**
 * Sizes a fleet to a wait target.
 *
 * <p>The work costs the same whenever it is done; only idle, starting and draining pods are waste. So the queue serves
 * as a buffer: the fleet grows only when some message would otherwise start late, and shrinks only when arrivals no
 * longer keep it busy. Between those two bounds it stays as it is.
 */
final class WaitRule {
    /** The share of the target to plan for. The rest absorbs stale depth, slow receives and slow starts. */
    private static final double PLANNED_SHARE = 0.92;

    /** Job times vary, so n messages may take as long as this many times the root of n more would. */
    private static final double DEVIATIONS = 0.75;

    /** How far arrivals are assumed to go on, as a share of the time until the next decision's pods could be ready. */
    private static final double LOOKAHEAD = 0.75;

    /** A pod is not started for less work than this, unless the target cannot be met otherwise. */
    private static final double WORTH_STARTING_SECONDS = 25;

    /** A need that exceeds the fleet by less than this part of a pod is left to the queue. */
    private static final double SLACK_PODS = 0.3;

    /** The next burst may be larger than those remembered. */
    private static final double SURGE_HEADROOM = 1.25;

    private static final double KEEP_WARM_SECONDS = 1800;
    private static final double SHORTEST_HOLD_SECONDS = 15;

    private final Moment moment;
    private final JobModel job;
    private final Traffic traffic;
    private final double jobSeconds;
    private final double deadline;

    /** What is left of a new message's deadline once a pod asked for now is ready; negative if it comes too late. */
    private final double reach;

    private final double need;

    WaitRule(Moment moment, double maxWait, JobModel job, Traffic traffic) {
        this.moment = moment;
        this.job = job;
        this.traffic = traffic;
        this.jobSeconds = job.seconds() / traffic.efficiency().share();
        // If a new pod comes too late to put a misjudgement right, plan for less, down to half of the target.
        double shortfall = Math.max(0, moment.startup() + Moment.TICK - PLANNED_SHARE * maxWait);
        this.deadline = Math.max(maxWait / 2, PLANNED_SHARE * maxWait - 2 * shortfall);
        this.reach = deadline - moment.startup() - Moment.TICK;
        this.need = need();
    }

    /** A spare pod stays for as long as starting another would take, the point at which the two cost the same. */
    static double holdSeconds(Moment moment) {
        return Math.max(moment.startup(), SHORTEST_HOLD_SECONDS);
    }

    Demand demand() {
        int busy = Math.min(Math.max(whole(podSeconds(traffic.rate())), podsToFinishInTime()), moment.current());
        Demand demand = new Demand(0, Reason.IDLE)
                .atLeast(Math.max(whole(need), busy), Reason.WAIT_TARGET)
                .atLeast(Math.min(1, traffic.waiting()), Reason.WAIT_TARGET);
        if (reach < 0) {
            demand = demand.atLeast(whole(Math.max(surge(), traffic.surge())), Reason.KEPT_WARM)
                    .atLeast(moment.now() - traffic.lastWorkAt() < KEEP_WARM_SECONDS ? 1 : 0, Reason.KEPT_WARM);
        }
        return demand;
    }

    /** The part of the present need that only pods which are already running could meet in time. */
    double surge() {
        double unreachable = Math.max(0, -reach / (moment.startup() + Moment.TICK));
        return SURGE_HEADROOM * unreachable * Math.min(need, podSeconds(traffic.rate()));
    }

    /** The fleet that starts every cohort by its deadline, and also the cohort that is about to arrive. */
    private double need() {
        double ahead = LOOKAHEAD * (moment.startup() + Moment.TICK);
        double most = podsToStart(traffic.waiting() + Math.max(0, traffic.rate()) * ahead, deadline + ahead);
        Cohorts cohorts = traffic.cohorts();
        for (int i = 0; i < cohorts.size(); i++) {
            most = Math.max(most, podsToStart(cohorts.position(i), timeLeft(i)));
        }
        return most;
    }

    /** A pod that exists has no start-up to earn back, so it stays for any deadline that needs it, however near. */
    private int podsToFinishInTime() {
        double most = 0;
        Cohorts cohorts = traffic.cohorts();
        for (int i = 0; i < cohorts.size(); i++) {
            most = Math.max(most, podSeconds(cohorts.position(i)) / Math.max(timeLeft(i), Moment.TICK));
        }
        return (int) Math.ceil(most);
    }

    private double timeLeft(int cohort) {
        return traffic.cohorts().arrivedAt(cohort) + deadline - moment.now();
    }

    private double podsToStart(double messages, double within) {
        double work = podSeconds(messages + DEVIATIONS * Math.sqrt(messages));
        // What cannot be saved any more is given this long, or the need would have no bound.
        double shortest =
                Math.clamp(reach < 0 ? deadline : reach + Moment.TICK / 2, Moment.TICK, WORTH_STARTING_SECONDS);
        double withReady = work / Math.max(within, shortest);
        if (withReady <= moment.ready()) {
            return withReady;
        }
        // A new pod fills its slots at once, which is worth a whole job time of an old pod's work.
        double horizon = Math.max(within, moment.startup() + shortest);
        double fromNewPod = horizon - moment.startup() + jobSeconds;
        double supply = moment.ready() * horizon + (moment.current() - moment.ready()) * fromNewPod;
        List<Duration> ages = moment.pods().startingAges();
        for (Duration age : ages.subList(0, Math.min(ages.size(), moment.current() - moment.ready()))) {
            supply += Math.min(Durations.seconds(age), moment.startup());
        }
        return Math.max(moment.ready(), moment.current() + (work - supply) / fromNewPod);
    }

    /** Given messages a second, the pods that they keep busy. */
    private double podSeconds(double messages) {
        return Math.max(0, messages) * jobSeconds / job.slotsPerPod();
    }

    private static int whole(double pods) {
        return (int) Math.ceil(pods - SLACK_PODS);
    }
}
