package dev.quayhand.benchmark.harness;

import static dev.quayhand.benchmark.harness.Scenario.inTurn;
import static dev.quayhand.benchmark.harness.Scenario.sideBySide;

import java.util.List;

/** A group of rows, and who runs it how often unless the command says otherwise. */
record Plan(String name, int repetitions, Scenario scenario, List<Contender> contenders) {
    private static final String QUAYHAND = "quayhand:handlers=32";
    private static final String CAMEL_USUAL = "camel:handlers=32,threads=32,pollers=4,delay=100";
    private static final String CAMEL = "camel:handlers=32,threads=128,pollers=6,delay=100";
    private static final String SPRING = "spring:handlers=32,threads=64,delay=10";

    static List<Plan> all() {
        return List.of(
                of("cpu", 3, inTurn(Throughput::cpu), QUAYHAND, CAMEL, SPRING),
                of("slow", 3, inTurn(Throughput::slowHandlers), QUAYHAND, CAMEL, SPRING),
                of("inserts", 3, inTurn(Throughput::inserts), "quayhand:batch", CAMEL),
                of("start", 3, inTurn(new Latency()::startUp), QUAYHAND, CAMEL_USUAL, SPRING),
                of(
                        "bus",
                        3,
                        inTurn(Throughput::serviceBus),
                        "quayhand-bus:handlers=64",
                        "processor:handlers=64,threads=64,prefetch=64"),
                of("defaults", 1, sideBySide(Throughput::defaults), "quayhand", "camel", "spring", "processor"),
                of("idle", 1, sideBySide(Latency::idle), "quayhand", "camel", "spring", CAMEL_USUAL),
                of("shards", 1, Throughput::shards, QUAYHAND, QUAYHAND + ",shards=4"),
                of(
                        "auto",
                        1,
                        inTurn(AutoConcurrency::run),
                        "quayhand:handlers=256,auto",
                        "quayhand:handlers=40",
                        "quayhand:handlers=100",
                        "quayhand:handlers=256"),
                of("extremes", 1, inTurn(Throughput::extremes), QUAYHAND, CAMEL),
                of("many", 1, inTurn(OtherUses::manyHandlers), "quayhand:queues=100,class=Handlers"),
                of(
                        "send",
                        1,
                        inTurn(OtherUses::bulkSend),
                        "quayhand:messages=30000,padding=135",
                        "quayhand-bus:messages=30000,padding=135"),
                of("kit", 3, inTurn(OtherUses::testKit), "quayhand-bus"));
    }

    private static Plan of(String name, int repetitions, Scenario scenario, String... contenders) {
        return new Plan(name, repetitions, scenario, Contender.all(contenders));
    }
}
