package dev.quayhand.cli.poison;

import dev.quayhand.cli.message.MessageJson;
import dev.quayhand.cli.message.PropertyType;
import dev.quayhand.cli.text.Words;
import dev.quayhand.spi.Cause;
import java.util.ArrayList;
import java.util.List;

/** The short details of a poison message, in the order in which they are shown. */
public final class Facts {
    /** One labelled value. */
    public record Fact(String name, String value) {}

    private Facts() {}

    public static List<Fact> of(PoisonMessage message) {
        var facts = new ArrayList<Fact>();
        facts.add(new Fact("id", message.id()));
        facts.add(new Fact("poisoned", Words.time(message.time())));
        facts.add(new Fact("reason", message.failure().reason()));
        facts.add(new Fact("group", message.failure().group()));
        Cause cause = message.failure().cause();
        if (cause != null) {
            String exception = cause.exception();
            if (exception != null) {
                facts.add(new Fact("exception", exception));
            }
            facts.add(new Fact("attempts", String.valueOf(cause.attempts())));
            facts.add(new Fact("handler", cause.handler() + " on " + cause.host()));
            facts.add(new Fact("came from", cause.queue() + ", as " + cause.messageId()));
            facts.add(new Fact("sent", Words.time(cause.enqueuedAt())));
        }
        MessageJson.fields(message.content().options()).forEach((name, value) -> facts.add(new Fact(name, value)));
        message.content()
                .options()
                .properties()
                .forEach((name, value) -> facts.add(new Fact("property", name + " = " + PropertyType.format(value))));
        return facts;
    }
}
