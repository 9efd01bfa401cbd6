package dev.quayhand.servicebus;

import com.azure.core.http.netty.NettyAsyncHttpClientBuilder;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.http.HttpContent;
import java.io.IOException;
import java.time.Duration;
import reactor.netty.http.client.HttpClient;
import reactor.netty.resources.ConnectionProvider;

/**
 * The one HTTP client behind every namespace's administration calls. It follows no redirects and takes no large answer,
 * since in the autoscaler a policy's author chooses the host.
 */
final class AdministrationHttp {
    private static final int LONGEST_ANSWER = 1024 * 1024;

    /** Calls have shorter deadlines of their own; this frees the socket of one that was given up. */
    private static final Duration SOCKET_TIMEOUT = Duration.ofSeconds(20);

    private static final ConnectionProvider POOL = ConnectionProvider.builder("quayhand-service-bus")
            .maxConnections(32)
            .pendingAcquireMaxCount(-1)
            .pendingAcquireTimeout(SOCKET_TIMEOUT)
            .maxIdleTime(Duration.ofMinutes(1))
            .build();

    static final com.azure.core.http.HttpClient CLIENT = new NettyAsyncHttpClientBuilder(HttpClient.create(POOL)
                    .doOnRequest((request, connection) -> connection.addHandlerLast(new SizeLimit())))
            .responseTimeout(SOCKET_TIMEOUT)
            .readTimeout(SOCKET_TIMEOUT)
            .build();

    private AdministrationHttp() {}

    private static final class SizeLimit extends ChannelInboundHandlerAdapter {
        private long bytes;

        @Override
        public void channelRead(ChannelHandlerContext context, Object part) {
            if (part instanceof HttpContent content) {
                bytes += content.content().readableBytes();
                if (bytes > LONGEST_ANSWER) {
                    content.release();
                    context.fireExceptionCaught(new IOException("The answer is longer than 1 MB."));
                    var unused = context.close();
                    return;
                }
            }
            context.fireChannelRead(part);
        }
    }
}
