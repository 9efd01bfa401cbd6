package dev.quayhand.storagequeue;

import dev.quayhand.spi.ConnectionSpec;
import dev.quayhand.spi.TransportProvider;
import dev.quayhand.spi.polled.PolledTransport;
import java.util.regex.Pattern;

/** Connects to Azure Storage Queues with a connection string, a SAS URL or, for Entra ID, an endpoint. */
public final class StorageQueueProvider implements TransportProvider {
    private static final Pattern FORMS =
            Pattern.compile("(?is)(.*;\\s*)?(AccountName|QueueEndpoint|UseDevelopmentStorage)\\s*=.*"
                    + "|https?://(?![^/]*\\.servicebus\\.).*"
                    + "|[\\w.-]+\\.queue\\.[\\w.-]+/?");

    @Override
    public String name() {
        return "storage-queue";
    }

    @Override
    public boolean accepts(String connection) {
        return FORMS.matcher(connection).matches();
    }

    @Override
    public PolledTransport connect(ConnectionSpec spec) {
        return new PolledTransport(name(), new AzureQueues(Clients.connect(spec), spec.callDeadline()), spec);
    }
}
