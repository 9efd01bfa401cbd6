package dev.quayhand.testing;

class MemoryBusContractTest extends MemoryQueuesContractTest {
    @Override
    MemoryService service() {
        return new MemoryBus(time);
    }
}
