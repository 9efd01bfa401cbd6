package dev.quayhand.storagequeue;

import com.azure.storage.queue.QueueServiceAsyncClient;

/** The SDK's client for a storage account, and how it signs in, which decides what to advise when it is refused. */
record Account(QueueServiceAsyncClient client, Access access) {
    enum Access {
        KEY,
        SAS,
        ENTRA_ID
    }
}
