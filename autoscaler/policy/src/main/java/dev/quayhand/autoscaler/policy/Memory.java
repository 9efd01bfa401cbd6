package dev.quayhand.autoscaler.policy;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What one decision hands to the next. Immutable. */
public final class Memory {
    private static final MathContext TWO_DIGITS = new MathContext(2);
    private static final MathContext TWO_DIGITS_UP = new MathContext(2, RoundingMode.UP);

    final @Nullable Double startupSeconds;
    final Map<String, Lane> lanes;
    final Pacer pacer;

    Memory(@Nullable Double startupSeconds, Map<String, Lane> lanes, Pacer pacer) {
        this.startupSeconds = startupSeconds;
        this.lanes = lanes;
        this.pacer = pacer;
    }

    /**
     * The memory to begin with, for a new policy or after a restart. The decisions that follow take the running fleet
     * to be right until they have watched it for a full stabilisation window, so a restart causes no dip.
     */
    public static Memory resume(@Nullable Learned learned) {
        Map<String, Lane> lanes = new HashMap<>();
        if (learned != null && learned.jobs() != null) {
            for (Learned.Job job : learned.jobs()) {
                if (job.seconds() > 0 && job.slotsPerPod() > 0) {
                    lanes.put(job.queue(), Lane.knowing(JobModel.from(job), Backlog.NONE));
                }
            }
        }
        if (learned != null && learned.hidden() != null) {
            learned.hidden().forEach((queue, hidden) -> {
                JobModel job = lanes.getOrDefault(queue, Lane.NEW).job();
                lanes.put(queue, Lane.knowing(job, Backlog.resumed(Math.max(0, hidden))));
            });
        }
        return new Memory(learned == null ? null : learned.startupSeconds(), lanes, Pacer.NEW);
    }

    /** What to store for {@link #resume}. */
    public Learned learned() {
        List<Learned.Job> jobs = new ArrayList<>();
        Map<String, Long> hidden = new TreeMap<>();
        lanes.forEach((queue, lane) -> {
            long delayed = lane.backlog().stillHidden();
            if (delayed >= QueueDepth.PEEK_LIMIT) {
                // Upwards, or what is rounded off would count as waiting.
                hidden.put(
                        queue, BigDecimal.valueOf(delayed).round(TWO_DIGITS_UP).longValue());
            }
            JobModel job = lane.job();
            if (job != null && job.measured()) {
                jobs.add(new Learned.Job(
                        queue, job.handler(), rounded(job.seconds()), job.slotsPerPod(), job.sessions()));
            }
        });
        jobs.sort(Comparator.comparing(Learned.Job::queue));
        return new Learned(
                startupSeconds == null ? null : rounded(startupSeconds),
                List.copyOf(jobs),
                hidden.isEmpty() ? null : hidden);
    }

    private static double rounded(double value) {
        return BigDecimal.valueOf(value).round(TWO_DIGITS).doubleValue();
    }
}
