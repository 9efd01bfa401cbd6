package dev.quayhand.storagequeue;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hc.client5.http.SystemDefaultDnsResolver;
import reactor.core.scheduler.Schedulers;

/**
 * Answers with a host's last known addresses, and looks it up again in the background. HttpClient resolves on the calling
 * thread, where a slow name server would hold up every renewal. Only a host's first look-up blocks, at start-up.
 */
final class Addresses extends SystemDefaultDnsResolver {
    private final Map<String, InetAddress[]> known = new ConcurrentHashMap<>();
    private final Set<String> refreshing = ConcurrentHashMap.newKeySet();

    @Override
    public InetAddress[] resolve(String host) throws UnknownHostException {
        InetAddress[] addresses = known.get(host);
        if (addresses == null) {
            return lookUp(host);
        }
        if (refreshing.add(host)) {
            Schedulers.boundedElastic().schedule(() -> refresh(host));
        }
        return addresses;
    }

    private InetAddress[] lookUp(String host) throws UnknownHostException {
        InetAddress[] addresses = super.resolve(host);
        known.put(host, addresses);
        return addresses;
    }

    private void refresh(String host) {
        try {
            lookUp(host);
        } catch (UnknownHostException expected) {
            // The last addresses are the best guess while the name server is away.
        } finally {
            refreshing.remove(host);
        }
    }
}
