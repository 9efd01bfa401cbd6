package dev.quayhand;

/** How a body is stored in a message. */
public enum Encoding {
    /** As it is: the default of the current Azure SDKs. */
    PLAIN,
    /** As base64 text: the default of Azure Functions on Storage Queues. */
    BASE64
}
