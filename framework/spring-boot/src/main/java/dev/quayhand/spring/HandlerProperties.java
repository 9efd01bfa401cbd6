package dev.quayhand.spring;

import dev.quayhand.Codec;
import dev.quayhand.Encoding;
import java.util.List;

/**
 * The keys under {@code quayhand.handlers.<name>}, which mean what they do in {@link dev.quayhand.QueueHandler}. It is
 * never made: IDEs learn the keys of a map's values only from a type.
 */
public record HandlerProperties(
        String queue,
        String connection,
        Integer concurrency,
        Boolean autoConcurrency,
        Integer batchSize,
        String batchWait,
        Integer maxAttempts,
        String backoff,
        String maxBackoff,
        String timeout,
        List<Class<? extends Throwable>> neverRetry,
        Boolean breaker,
        List<Class<? extends Throwable>> outageOn,
        String rateLimit,
        Boolean atMostOnce,
        Encoding encoding,
        Class<? extends Codec> codec,
        Boolean sessions,
        List<String> shards,
        List<String> priorities) {}
