package dev.quayhand.testing;

import dev.quayhand.Batch;
import dev.quayhand.Message;
import dev.quayhand.QueueHandler;

/** Handlers of the queue "jobs" whose work a test gives as a lambda. */
final class Scripts {
    interface Work<T> {
        void run(T argument) throws Exception;
    }

    private Scripts() {}

    static Object single(Work<Message<String>> work) {
        return new Single(work);
    }

    static Object batch(Work<Batch<String>> work) {
        return new Batched(work);
    }

    record Single(Work<Message<String>> work) {
        @QueueHandler(queue = "jobs")
        void handle(Message<String> message) throws Exception {
            work.run(message);
        }
    }

    record Batched(Work<Batch<String>> work) {
        @QueueHandler(queue = "jobs")
        void handle(Batch<String> batch) throws Exception {
            work.run(batch);
        }
    }
}
