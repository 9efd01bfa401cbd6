package dev.quayhand.benchmark.work;

/**
 * A message's body. It says what work it needs, so that one warm JVM can serve several rows.
 *
 * @param millis how long the dependency takes when it is not overloaded
 * @param capacity how many calls at once the dependency takes before it slows; 0 for any number
 * @param insert whether the time is a commit on one of four database connections
 */
public record Job(int id, int millis, int capacity, boolean insert, String padding) {
    /** The JSON of this job, for ASCII padding. It is cheap, since the server makes it while it is being timed. */
    public String json() {
        return "{\"id\":" + id + ",\"millis\":" + millis + ",\"capacity\":" + capacity + ",\"insert\":" + insert
                + ",\"padding\":\"" + padding + "\"}";
    }
}
