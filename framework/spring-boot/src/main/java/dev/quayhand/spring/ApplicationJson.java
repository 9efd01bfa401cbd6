package dev.quayhand.spring;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.quayhand.Codec;
import dev.quayhand.ConfigurationException;
import java.io.IOException;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.core.Nullness;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.databind.AnnotationIntrospector;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.cfg.CoercionAction;
import tools.jackson.databind.cfg.CoercionInputShape;
import tools.jackson.databind.cfg.EnumFeature;
import tools.jackson.databind.cfg.MapperConfig;
import tools.jackson.databind.exc.InvalidDefinitionException;
import tools.jackson.databind.exc.InvalidNullException;
import tools.jackson.databind.introspect.Annotated;
import tools.jackson.databind.introspect.AnnotatedParameter;
import tools.jackson.databind.introspect.NopAnnotationIntrospector;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.type.LogicalType;

/**
 * JSON by the application's Jackson 3 mapper. Reading adds rules of {@link Codec#json()}, without which a message
 * from .NET, or one of the wrong kind, would be handled with nulls or made-up values and then be gone.
 */
final class ApplicationJson implements Codec {
    private final JsonMapper writing;
    private final JsonMapper reading;
    private final Map<Type, ObjectReader> readers = new ConcurrentHashMap<>();

    ApplicationJson(JsonMapper mapper) {
        AnnotationIntrospector own = mapper.deserializationConfig().getAnnotationIntrospector();
        boolean writesEnumsAsNumbers = mapper.serializationConfig().isEnabled(EnumFeature.WRITE_ENUMS_USING_INDEX);
        writing = mapper;
        reading = mapper.rebuild()
                .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_PROPERTIES)
                .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
                .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                .configure(EnumFeature.FAIL_ON_NUMBERS_FOR_ENUMS, !writesEnumsAsNumbers)
                .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                .withCoercionConfigDefaults(any -> any.setCoercion(CoercionInputShape.EmptyString, CoercionAction.Fail))
                .withCoercionConfig(
                        LogicalType.Boolean, flag -> flag.setCoercion(CoercionInputShape.Integer, CoercionAction.Fail))
                .annotationIntrospector(AnnotationIntrospector.pair(own, new RequiredComponents()))
                .build();
    }

    /** Jackson takes a missing component for null, so refusing null refuses both. */
    private static final class RequiredComponents extends NopAnnotationIntrospector {
        private static final long serialVersionUID = 1L;

        @Override
        public JsonSetter.Value findSetterInfo(MapperConfig<?> config, Annotated member) {
            return member instanceof AnnotatedParameter parameter && isRequired(parameter)
                    ? JsonSetter.Value.forValueNulls(Nulls.FAIL)
                    : JsonSetter.Value.empty();
        }

        private static boolean isRequired(AnnotatedParameter parameter) {
            RecordComponent[] components = parameter.getDeclaringClass().getRecordComponents();
            if (components == null || components.length != parameter.getOwner().getParameterCount()) {
                return false;
            }
            RecordComponent component = components[parameter.getIndex()];
            return !component.getType().getName().startsWith("java.util.Optional")
                    && Nullness.forMethodReturnType(component.getAccessor()) != Nullness.NULLABLE;
        }
    }

    @Override
    public Object decode(byte[] body, Type type) throws IOException {
        try {
            return readers.computeIfAbsent(type, key -> reading.readerFor(reading.constructType(key)))
                    .readValue(body);
        } catch (InvalidDefinitionException e) {
            throw new ConfigurationException(
                    "The application's JsonMapper cannot read that type: " + e.getOriginalMessage());
        } catch (JacksonException e) {
            String problem = e instanceof InvalidNullException
                    ? "it is missing or null. If it may be, mark it @Nullable or make it Optional"
                    : e.getOriginalMessage();
            String place = e.getPath().isEmpty() ? "" : " at " + e.getPathReference();
            throw new IOException("The body is not JSON for " + type.getTypeName() + place + ": " + problem, e);
        }
    }

    @Override
    public byte[] encode(Object value) throws IOException {
        try {
            return writing.writeValueAsBytes(value);
        } catch (JacksonException e) {
            throw new IOException(e.getOriginalMessage(), e);
        }
    }

    @Override
    public String contentType() {
        return "application/json";
    }

    @Override
    public void check(Type type) {
        try {
            decode(new byte[] {'{', '}'}, type);
        } catch (IOException expected) {
            // Only a type that nothing could fit is an error here.
        }
    }
}
