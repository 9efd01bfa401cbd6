package dev.quayhand.autoscaler.controller.workers;

import static com.github.tomakehurst.wiremock.client.WireMock.get;
import static com.github.tomakehurst.wiremock.client.WireMock.getRequestedFor;
import static com.github.tomakehurst.wiremock.client.WireMock.ok;
import static com.github.tomakehurst.wiremock.client.WireMock.temporaryRedirect;
import static com.github.tomakehurst.wiremock.client.WireMock.urlEqualTo;
import static com.github.tomakehurst.wiremock.core.WireMockConfiguration.options;
import static org.assertj.core.api.Assertions.assertThat;

import com.codahale.metrics.MetricRegistry;
import com.github.tomakehurst.wiremock.client.ResponseDefinitionBuilder;
import com.github.tomakehurst.wiremock.junit5.WireMockExtension;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WorkerScraperIT {
    private static final Duration AMPLE = Duration.ofMinutes(1);
    private static final String REPORT = """
            {"version":1,"instance":"one","addedLater":1,"handlers":[{"name":"orders","queues":["orders"],"slots":16,
             "batchSize":1,"sessions":false,"running":3,"inFlight":5,"delayed":4,"held":2,"busySeconds":12.5,
             "completed":100,"failed":2,"poisoned":1,"breakerOpen":false,"paused":false}]}""";

    @RegisterExtension
    static final WireMockExtension pod = WireMockExtension.newInstance()
            .options(options().bindAddress("127.0.0.1").dynamicPort().jettyStopTimeout(1L))
            .build();

    @Test
    void readsAReportAndSendsNoCredential() throws InterruptedException {
        PodReport answer = scrape(ok(REPORT), AMPLE);

        assertThat(answer.report().handlers().getFirst().completed()).isEqualTo(100);
        assertThat(answer.deletionCost()).isEqualTo(7);
        assertThat(pod.getAllServeEvents().getFirst().getRequest().getAllHeaderKeys())
                .isSubsetOf("Host", "User-Agent", "Content-Length");
    }

    @Test
    void followsNoRedirect() throws InterruptedException {
        pod.stubFor(get("/elsewhere").willReturn(ok(REPORT)));

        assertThat(scrape(temporaryRedirect("/elsewhere"), AMPLE).report()).isNull();
        pod.verify(0, getRequestedFor(urlEqualTo("/elsewhere")));
    }

    @Test
    void takesAnAnswerUpToTheCapAndNoFurther() throws InterruptedException {
        String full = REPORT + " ".repeat(WorkerScraper.MAX_BYTES - REPORT.length());

        assertThat(scrape(ok(full), AMPLE).report()).isNotNull();
        assertThat(scrape(ok(full + " "), AMPLE).report()).isNull();
    }

    @Test
    @Timeout(60)
    void givesUpOnAnAnswerThatTrickles() throws InterruptedException {
        PodReport answer = scrape(ok(REPORT).withChunkedDribbleDelay(300, 120_000), Duration.ofMillis(600));

        assertThat(answer.report()).isNull();
        assertThat(answer.deletionCost()).isOne();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "null", "<html>", "{}", "{\"version\":2,\"instance\":\"a\",\"handlers\":[]}"})
    void anythingButAReportIsSilence(String body) throws InterruptedException {
        assertThat(scrape(ok(body), AMPLE).report()).isNull();
    }

    @Test
    void aPodThatHasEndedIsNotAskedAsItsAddressMayBeAnothers() throws InterruptedException {
        assertThat(scrape(TestPods.evicted(TestPods.ready("a", 0, 1)), AMPLE).report())
                .isNull();
        assertThat(pod.getAllServeEvents()).isEmpty();
    }

    private static PodReport scrape(ResponseDefinitionBuilder answer, Duration deadline) throws InterruptedException {
        pod.stubFor(get("/scaling/v1").willReturn(answer));
        return scrape(TestPods.ready("a", 0, 1), deadline);
    }

    private static PodReport scrape(Pod target, Duration deadline) throws InterruptedException {
        try (var executor = Executors.newVirtualThreadPerTaskExecutor();
                var scraper = new WorkerScraper(deadline, executor, new MetricRegistry())) {
            return scraper.scrape(List.of(target), pod.getPort()).getFirst();
        }
    }
}
