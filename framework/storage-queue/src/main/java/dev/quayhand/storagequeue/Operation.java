package dev.quayhand.storagequeue;

import com.azure.core.http.HttpMethod;

/** The requests of the Queue REST API that Quayhand makes, and the right that each needs. */
enum Operation {
    CREATE(HttpMethod.PUT, "create", "Contributor", "queues/write", "write (w)"),
    DELETE_QUEUE(HttpMethod.DELETE, "delete", "Contributor", "queues/delete", "delete (d)"),
    COUNT(HttpMethod.GET, "count the messages of", "Reader", "queues/read", "read (r)"),
    SEND(HttpMethod.POST, "send to", "Message Sender", "queues/messages/add/action", "add (a)"),
    PEEK(HttpMethod.GET, "peek at", "Reader", "queues/messages/read", "read (r)"),
    RECEIVE(HttpMethod.GET, "receive from", "Message Processor", "queues/messages/process/action", "process (p)"),
    UPDATE(HttpMethod.PUT, "renew or release a message of", "Contributor", "queues/messages/write", "update (u)"),
    DELETE(
            HttpMethod.DELETE,
            "delete a message of",
            "Message Processor",
            "queues/messages/process/action",
            "process (p)");

    final HttpMethod method;
    final String verb;
    final String role;
    final String action;
    final String sasPermission;

    Operation(HttpMethod method, String verb, String role, String action, String sasPermission) {
        this.method = method;
        this.verb = verb;
        this.role = "Storage Queue Data " + role;
        this.action = "Microsoft.Storage/storageAccounts/queueServices/" + action;
        this.sasPermission = sasPermission;
    }

    /** Exact, since a 200 from a gateway's sign-in page must not pass for a delete. */
    boolean succeeded(int status) {
        return switch (this) {
            case CREATE -> status == 201 || status == 204;
            case SEND -> status == 201;
            case COUNT, PEEK, RECEIVE -> status == 200;
            case DELETE_QUEUE, UPDATE, DELETE -> status == 204;
        };
    }
}
