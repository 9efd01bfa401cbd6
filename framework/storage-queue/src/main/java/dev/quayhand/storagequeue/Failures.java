package dev.quayhand.storagequeue;

import com.azure.core.exception.ClientAuthenticationException;
import com.azure.core.exception.HttpResponseException;
import com.azure.core.http.HttpHeaderName;
import com.azure.core.http.HttpResponse;
import dev.quayhand.QueueException;
import dev.quayhand.QueueException.Kind;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.util.Objects;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import javax.net.ssl.SSLPeerUnverifiedException;

/**
 * Says what a failed call means and how to fix it. The SDK's exception is dropped, because its text quotes the answer,
 * which can hold a signature or a message.
 */
final class Failures {
    private static final HttpHeaderName ERROR_CODE = HttpHeaderName.fromString("x-ms-error-code");
    private static final int LONGEST_CHAIN = 10;

    private record Meaning(Kind kind, String text) {}

    private Failures() {}

    /** The queue exists, with metadata of its own. */
    static boolean isAlreadyThere(Throwable failure) {
        return failure instanceof HttpResponseException e
                && e.getResponse() != null
                && codeOf(e.getResponse()).equals("QueueAlreadyExists");
    }

    static QueueException explain(Throwable failure, Action action, String queue) {
        Meaning meaning;
        if (failure instanceof ClientAuthenticationException) {
            meaning = new Meaning(
                    Kind.DENIED,
                    "Entra ID gave no token. Check the workload identity, or sign in with 'az login'. "
                            + String.valueOf(failure.getMessage())
                                    .lines()
                                    .findFirst()
                                    .orElse(""));
        } else if (failure instanceof HttpResponseException e && e.getResponse() != null) {
            meaning = ofAnswer(e.getResponse().getStatusCode(), codeOf(e.getResponse()), action);
        } else {
            meaning = ofSilence(failure);
        }
        return new QueueException(meaning.kind(), "Cannot " + action.verb + " '" + queue + "': " + meaning.text());
    }

    private static String codeOf(HttpResponse response) {
        String code = response.getHeaderValue(ERROR_CODE);
        return code != null && code.matches("\\w{1,64}") ? code : "";
    }

    private static Meaning ofAnswer(int status, String code, Action action) {
        Meaning meaning = switch (code) {
            case "MessageNotFound", "PopReceiptMismatch" ->
                new Meaning(Kind.LEASE_LOST, "the message is gone, or another receiver has it");
            case "QueueNotFound" -> new Meaning(Kind.NOT_FOUND, "it does not exist. Create it, or check its name");
            case "QueueBeingDeleted" -> new Meaning(Kind.UNAVAILABLE, "it is still being deleted");
            case "QueueDisabled", "AccountIsDisabled" -> new Meaning(Kind.DENIED, "it is disabled in Azure");
            case "AuthorizationPermissionMismatch", "InsufficientAccountPermissions" ->
                new Meaning(Kind.DENIED, action.grant);
            case "AuthorizationServiceMismatch", "AuthorizationResourceTypeMismatch" ->
                new Meaning(Kind.DENIED, "the SAS must cover the Queue service, its containers and its objects");
            case "KeyBasedAuthenticationNotPermitted" ->
                new Meaning(Kind.DENIED, "the account allows no keys. Give its endpoint, to use Entra ID");
            case "AuthorizationFailure" ->
                new Meaning(
                        Kind.DENIED, "the account refuses this network or credential. Check its firewall, and the key");
            default -> ofStatus(status);
        };
        return new Meaning(meaning.kind(), meaning.text() + " (HTTP " + (status + " " + code).strip() + ").");
    }

    private static Meaning ofStatus(int status) {
        return switch (status) {
            case 401, 403 ->
                new Meaning(
                        Kind.DENIED,
                        "the credential was refused. Check the key, the SAS and its expiry, or the tenant, "
                                + "and that this machine's clock is right");
            case 404 ->
                new Meaning(
                        Kind.NOT_FOUND, "nothing is there. Check that the endpoint is the account's queue endpoint");
            case 429, 503 -> new Meaning(Kind.THROTTLED, "the service is busy");
            default ->
                status >= 500 || status == 408
                        ? new Meaning(Kind.UNAVAILABLE, "the service failed")
                        : status < 300
                                ? new Meaning(Kind.UNAVAILABLE, "the answer is not that of a queue service")
                                : new Meaning(
                                        Kind.INVALID,
                                        status < 400 ? "the endpoint redirects elsewhere" : "the request was refused");
        };
    }

    private static Meaning ofSilence(Throwable failure) {
        for (Throwable link : Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .limit(LONGEST_CHAIN)
                .toList()) {
            if (link instanceof TimeoutException) {
                return new Meaning(Kind.UNAVAILABLE, "no answer came in time.");
            }
            if (link instanceof UnknownHostException) {
                return new Meaning(
                        Kind.UNKNOWN_HOST,
                        "the host is unknown. Check the account's name (" + link.getMessage() + ").");
            }
            if (link instanceof CertificateException || link instanceof SSLPeerUnverifiedException) {
                return new Meaning(
                        Kind.DENIED,
                        "the server's TLS certificate is not trusted for this host. Check the endpoint and the JVM's trust store.");
            }
        }
        return new Meaning(
                Kind.UNAVAILABLE,
                failure instanceof SocketException
                        ? "the connection failed (" + failure.getMessage() + ")."
                        : "the call failed (" + failure.getClass().getSimpleName() + ").");
    }
}
