package dev.quayhand.handler;

import dev.quayhand.Codec;
import dev.quayhand.ConfigurationException;
import dev.quayhand.Interceptor;
import dev.quayhand.QueueHandler;
import dev.quayhand.config.Configuration;
import dev.quayhand.config.HandlerRules;
import dev.quayhand.config.HandlerSettings;
import dev.quayhand.config.QueueAddress;
import dev.quayhand.handler.Signature.Shape;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds and checks the {@link QueueHandler} methods of some objects. */
public final class Handlers {
    private Handlers() {}

    /**
     * Every handler, with its settings.
     *
     * @param codec null for the default
     */
    public static List<Handler> find(
            List<?> targets, Configuration configuration, @Nullable Codec codec, List<Interceptor> interceptors) {
        if (targets.isEmpty()) {
            throw new ConfigurationException("The worker has no handlers. Pass objects with @QueueHandler methods.");
        }
        List<Handler> handlers = new ArrayList<>();
        for (Object target : targets) {
            Map<String, Method> methods = new TreeMap<>();
            collect(target.getClass(), methods);
            if (methods.isEmpty()) {
                throw new ConfigurationException(
                        target instanceof Class<?> type
                                ? "Pass an instance of " + type.getName() + " to the worker, not its class."
                                : target.getClass().getName()
                                        + " has no @QueueHandler method. Add one, or leave it out.");
            }
            methods.values().forEach(method -> handlers.add(bind(target, method, configuration, codec, interceptors)));
        }
        rejectClashes(handlers);
        configuration.rejectUnknownSettings(
                handlers.stream().map(handler -> handler.settings().name()).toList());
        return handlers;
    }

    /** An override without the annotation, as in a proxy, inherits it; calling the inherited method reaches the override. */
    private static void collect(@Nullable Class<?> type, Map<String, Method> found) {
        if (type == null || type == Object.class) {
            return;
        }
        for (Method method : type.getDeclaredMethods()) {
            if (!method.isBridge() && method.isAnnotationPresent(QueueHandler.class)) {
                found.putIfAbsent(method.getName() + Arrays.toString(method.getParameterTypes()), method);
            }
        }
        collect(type.getSuperclass(), found);
        Arrays.stream(type.getInterfaces()).forEach(parent -> collect(parent, found));
    }

    private static Handler bind(
            Object target,
            Method method,
            Configuration configuration,
            @Nullable Codec codec,
            List<Interceptor> interceptors) {
        String label = method.getDeclaringClass().getSimpleName() + "." + method.getName();
        Type[] types = method.getGenericParameterTypes();
        Shape shape = Signature.check(
                label,
                method.getReturnType() == void.class,
                Arrays.stream(types)
                        .map(type -> new Signature.Parameter(rawName(type), rawName(firstArgument(type))))
                        .toList());
        Type body = shape == Shape.BODY ? types[0] : firstArgument(types[0]);
        if (body == null || body instanceof TypeVariable<?>) {
            throw new ConfigurationException(label + " takes a type variable. Name the body's own type.");
        }
        HandlerSettings settings = HandlerRules.resolve(
                label,
                HandlerRules.attributesOf(method.getAnnotation(QueueHandler.class)),
                shape == Shape.BATCH,
                configuration);
        ClassLoader loader = method.getDeclaringClass().getClassLoader();
        Stream.concat(settings.neverRetry().stream(), settings.outageOn().stream())
                .forEach(name -> load(name, Throwable.class, loader, label));
        if (!method.trySetAccessible()) {
            throw new ConfigurationException(label + " cannot be called. Open its package to the module dev.quayhand.");
        }
        Codec chosen =
                settings.codec().equals(Codec.class.getName()) ? codec : newCodec(settings.codec(), loader, label);
        var reader = new BodyReader(label, body, settings.encoding(), chosen);
        return new Handler(label, settings, reader, target, method, shape, List.copyOf(interceptors));
    }

    private static @Nullable Type firstArgument(Type type) {
        return type instanceof ParameterizedType generic ? generic.getActualTypeArguments()[0] : null;
    }

    private static String rawName(@Nullable Type type) {
        Type raw = type instanceof ParameterizedType generic ? generic.getRawType() : type;
        return raw instanceof Class<?> named ? named.getName() : "";
    }

    private static Codec newCodec(String name, ClassLoader loader, String label) {
        try {
            var constructor = load(name, Codec.class, loader, label).getDeclaredConstructor();
            constructor.setAccessible(true);
            return constructor.newInstance();
        } catch (ReflectiveOperationException e) {
            throw new ConfigurationException(
                    "Cannot create the codec " + name + " of " + label + ". It needs a constructor without parameters.",
                    e);
        }
    }

    private static <T> Class<? extends T> load(String name, Class<T> kind, ClassLoader loader, String label) {
        try {
            return Class.forName(name, false, loader).asSubclass(kind);
        } catch (ClassNotFoundException | ClassCastException e) {
            throw new ConfigurationException("The settings of " + label + " name '" + name + "', which is no "
                    + kind.getSimpleName() + " on the class path. Give the full name, with $ before a nested class.");
        }
    }

    private static void rejectClashes(List<Handler> handlers) {
        Map<QueueAddress, Handler> byQueue = new HashMap<>();
        Map<String, Handler> byName = new HashMap<>();
        for (Handler handler : handlers) {
            for (HandlerSettings.Input input : handler.settings().inputs()) {
                Handler other = byQueue.put(input.address(), handler);
                if (other != null) {
                    throw new ConfigurationException(other.label() + " and " + handler.label() + " both read '"
                            + input.address() + "', so each would get only some of its messages. Keep one.");
                }
            }
            Handler other =
                    byName.put(Configuration.normalize(handler.settings().name()), handler);
            if (other != null) {
                throw new ConfigurationException(other.label() + " and " + handler.label() + " are both named '"
                        + handler.settings().name() + "'. Give one of them another name in its annotation.");
            }
        }
    }
}
