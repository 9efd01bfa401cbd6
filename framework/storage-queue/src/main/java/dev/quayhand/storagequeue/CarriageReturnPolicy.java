package dev.quayhand.storagequeue;

import com.azure.core.http.HttpMethod;
import com.azure.core.http.HttpPipelineCallContext;
import com.azure.core.http.HttpPipelineNextPolicy;
import com.azure.core.http.HttpRequest;
import com.azure.core.http.HttpResponse;
import com.azure.core.http.policy.HttpPipelinePolicy;
import reactor.core.publisher.Mono;

/** Escapes carriage returns in a message that is sent. The SDK leaves them bare, and XML turns those into line feeds. */
final class CarriageReturnPolicy implements HttpPipelinePolicy {
    @Override
    public Mono<HttpResponse> process(HttpPipelineCallContext context, HttpPipelineNextPolicy next) {
        HttpRequest request = context.getHttpRequest();
        if (request.getHttpMethod() == HttpMethod.POST) {
            String xml = request.getBodyAsBinaryData().toString();
            if (xml.indexOf('\r') >= 0) {
                request.setBody(xml.replace("\r", "&#13;"));
            }
        }
        return next.process();
    }
}
