package dev.quayhand.servicebus;

import com.azure.messaging.servicebus.ServiceBusReceivedMessage;
import com.azure.messaging.servicebus.ServiceBusReceiverAsyncClient;
import com.azure.messaging.servicebus.models.DeferOptions;
import dev.quayhand.QueueException.Kind;
import dev.quayhand.spi.Cause;
import dev.quayhand.spi.Futures;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import reactor.core.publisher.Mono;

/** A message under a peek-lock of its own. */
final class LockedDelivery extends BaseDelivery {
    /** The link that a message came on. */
    interface Link {
        /** Without the link, the SDK settles through the management node, which cannot release. */
        default boolean isAttached() {
            return false;
        }

        /** The delivery needs its connection no more. */
        default void done(LockedDelivery delivery) {}

        /** A settlement got no answer. */
        default void wentSilent(Throwable failure) {}
    }

    static final Link NO_LINK = new Link() {};

    private final ServiceBusReceiverAsyncClient receiver;
    private final Calls calls;
    private final Link link;
    private volatile Duration lease;
    private volatile long leaseEndNanos;

    LockedDelivery(
            Origin origin,
            ServiceBusReceiverAsyncClient receiver,
            Calls calls,
            ServiceBusReceivedMessage received,
            Link link) {
        super(origin, received);
        this.receiver = receiver;
        this.calls = calls;
        this.link = link;
        lease = origin.clock()
                .onArrival(received.getLockedUntil().toInstant(), message().enqueuedAt(), Instant.now());
        leaseEndNanos = System.nanoTime() + lease.toNanos();
    }

    @Override
    public Duration lease() {
        return lease;
    }

    long leaseEndNanos() {
        return leaseEndNanos;
    }

    @Override
    public CompletableFuture<Duration> renew() {
        return calls.run(Action.RENEW, () -> receiver.renewMessageLock(received))
                .whenComplete((lockedUntil, failure) -> {
                    if (Failures.is(Kind.LEASE_LOST, failure)) {
                        link.done(this);
                    }
                })
                .thenApply(lockedUntil -> {
                    lease = origin.clock().onRenewal(lockedUntil.toInstant(), Instant.now());
                    leaseEndNanos = System.nanoTime() + lease.toNanos();
                    return lease;
                });
    }

    @Override
    public void forget() {
        link.done(this);
    }

    @Override
    public CompletableFuture<Void> complete() {
        return settle(() -> receiver.complete(received));
    }

    /** Only a copy can carry attempts over. Where none can be made, the attempts of this delivery are forgotten. */
    @Override
    public CompletableFuture<Void> handBack(int attemptsUsed) {
        if (isCopied()) {
            return complete();
        }
        if (attemptsUsed <= attemptsUsed() || !origin.canRequeue()) {
            return release();
        }
        CompletableFuture<Void> copy = requeue(Duration.ZERO, attemptsUsed);
        return Futures.recover(Futures.recover(copy, Kind.DENIED, this::release), Kind.INVALID, this::release);
    }

    CompletableFuture<Void> release() {
        return settle(() -> link.isAttached() ? SdkInternals.release(receiver, received) : receiver.abandon(received));
    }

    @Override
    public CompletableFuture<Void> poison(Cause cause) {
        if (origin.path().deadLetters()) {
            // It cannot be dead-lettered again, and nothing limits its deliveries here. Deferred, it stays but rests.
            Map<String, Object> note = Map.of(Outgoing.DEFERRAL_CAUSE, DeadLetterText.describe(cause));
            return settle(() -> receiver.defer(received, new DeferOptions().setPropertiesToModify(note)));
        }
        // The SDK cannot tell a refused dead-lettering from an accepted one, but a renewal does fail on a lost lock.
        return renew().thenCompose(held -> settle(() -> receiver.deadLetter(received, deadLetterOptions(cause))));
    }

    private CompletableFuture<Void> settle(Supplier<Mono<Void>> settlement) {
        return calls.run(Action.SETTLE, settlement).whenComplete((settled, failure) -> {
            if (failure == null || Failures.is(Kind.LEASE_LOST, failure)) {
                link.done(this);
            } else if (Failures.isTimeout(failure)) {
                link.wentSilent(failure);
            }
        });
    }
}
