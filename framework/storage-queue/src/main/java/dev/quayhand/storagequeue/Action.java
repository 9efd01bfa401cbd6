package dev.quayhand.storagequeue;

/** What a call does, and the right that it takes. */
enum Action {
    CREATE("create", "queues/write", "Contributor", "'create', or create the queue yourself"),
    COUNT("count the messages of", "queues/read", "Reader", "'read'"),
    PEEK("peek at", "messages/read", "Reader", "'read'"),
    SEND("send to", "messages/add/action", "Message Sender", "'add'"),
    RECEIVE("receive from", "messages/process/action", "Message Processor", "'process'"),
    UPDATE("renew or release a message of", "messages/write", "Contributor", "'update'"),
    DELETE("delete a message of", "messages/process/action", "Message Processor", "'process'");

    final String verb;
    final String grant;

    Action(String verb, String right, String role, String sasPermission) {
        this.verb = verb;
        this.grant = "the right " + right + " is missing. Grant the role Storage Queue Data " + role
                + (role.equals("Contributor") ? "" : " (a worker needs Contributor)") + ", or give the SAS "
                + sasPermission;
    }
}
