package dev.quayhand.storagequeue;

import com.azure.core.http.ProxyOptions;
import java.net.ProxySelector;
import java.util.regex.Pattern;
import org.apache.hc.client5.http.impl.async.HttpAsyncClientBuilder;
import org.apache.hc.client5.http.impl.auth.CredentialsProviderBuilder;
import org.apache.hc.client5.http.impl.routing.DefaultRoutePlanner;
import org.apache.hc.client5.http.impl.routing.SystemDefaultRoutePlanner;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.protocol.HttpContext;
import org.jspecify.annotations.Nullable;

/** Applies the proxy that the Azure SDK reads from HTTPS_PROXY and NO_PROXY or, without one, the JVM's own. */
final class Proxies {
    private Proxies() {}

    static HttpAsyncClientBuilder route(HttpAsyncClientBuilder builder, @Nullable ProxyOptions options) {
        if (options == null) {
            return builder.setRoutePlanner(new SystemDefaultRoutePlanner(ProxySelector.getDefault()));
        }
        var proxy = new HttpHost(
                options.getAddress().getHostString(), options.getAddress().getPort());
        Pattern direct = Pattern.compile(
                options.getNonProxyHosts() == null ? "" : options.getNonProxyHosts(), Pattern.CASE_INSENSITIVE);
        if (options.getUsername() != null) {
            builder.setDefaultCredentialsProvider(CredentialsProviderBuilder.create()
                    .add(proxy, options.getUsername(), options.getPassword().toCharArray())
                    .build());
        }
        return builder.setRoutePlanner(new DefaultRoutePlanner(null) {
            @Override
            protected @Nullable HttpHost determineProxy(HttpHost target, HttpContext context) {
                return direct.matcher(target.getHostName()).matches() ? null : proxy;
            }
        });
    }
}
