package dev.quayhand.autoscaler.controller.cluster;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderCallbacks;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderElectionConfigBuilder;
import io.fabric8.kubernetes.client.extended.leaderelection.resourcelock.LeaseLock;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One term as the only replica that acts. A replica that loses the Lease does not stand again; it restarts. */
public final class Leadership implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(Leadership.class);

    private final CompletableFuture<?> election;

    /**
     * The Lease that the replicas compete for.
     *
     * @param identity this replica's name, which no other process may share
     */
    public record Lease(String namespace, String name, String identity, Duration duration) {}

    /** Stands for election. {@code lost} may be called more than once, and also after {@link #close}. */
    public Leadership(KubernetesClient client, Lease lease, Runnable won, Runnable lost) {
        election = client.leaderElector()
                .withConfig(new LeaderElectionConfigBuilder()
                        .withName(lease.name())
                        .withLock(new LeaseLock(lease.namespace(), lease.name(), lease.identity()))
                        // The proportions of Kubernetes' own controllers: 15 s, 10 s and 2 s.
                        .withLeaseDuration(lease.duration())
                        .withRenewDeadline(lease.duration().multipliedBy(2).dividedBy(3))
                        .withRetryPeriod(lease.duration().multipliedBy(2).dividedBy(15))
                        .withReleaseOnCancel(true)
                        .withLeaderCallbacks(
                                new LeaderCallbacks(won, lost, leader -> log.info("The leader is {}", leader)))
                        .build())
                .build()
                .start();
        var unused = election.whenComplete((result, failure) -> lost.run());
    }

    /** Cuts the Lease to one second, so that another replica need not wait out the rest. */
    @Override
    public void close() {
        election.cancel(true);
    }
}
