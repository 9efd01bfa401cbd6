package dev.quayhand.autoscaler.policy;

import com.cronutils.model.time.ExecutionTime;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;

/** A recurring window with a floor on the replica count. */
public final class Schedule {
    private final ExecutionTime start;
    private final ExecutionTime end;
    private final ZoneId zone;
    private final int minReplicas;

    /** The last answer and how long it holds. Searching a cron expression costs more than the rest of a decision. */
    private volatile Span known = new Span(Instant.MAX, Instant.MIN, false);

    private record Span(Instant from, Instant until, boolean open) {}

    Schedule(ExecutionTime start, ExecutionTime end, ZoneId zone, int minReplicas) {
        this.start = start;
        this.end = end;
        this.zone = zone;
        this.minReplicas = minReplicas;
    }

    /** The floor at that time: zero outside the window. The window is open if it last opened after it last closed. */
    public int floorAt(Instant time) {
        Span span = known;
        if (time.isBefore(span.from()) || !time.isBefore(span.until())) {
            ZonedDateTime local = time.truncatedTo(ChronoUnit.SECONDS).atZone(zone);
            boolean open = last(start, local).isAfter(last(end, local));
            span = new Span(time, next(open ? end : start, local), open);
            known = span;
        }
        return span.open() ? minReplicas : 0;
    }

    private static Instant last(ExecutionTime cron, ZonedDateTime upTo) {
        return cron.lastExecution(upTo.plusSeconds(1))
                .map(ZonedDateTime::toInstant)
                .orElse(Instant.MIN);
    }

    private static Instant next(ExecutionTime cron, ZonedDateTime after) {
        return cron.nextExecution(after).map(ZonedDateTime::toInstant).orElse(Instant.MAX);
    }
}
