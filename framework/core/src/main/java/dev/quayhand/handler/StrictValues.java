package dev.quayhand.handler;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.deser.BeanDeserializer;
import com.fasterxml.jackson.databind.deser.BeanDeserializerModifier;
import com.fasterxml.jackson.databind.deser.std.DelegatingDeserializer;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import com.fasterxml.jackson.databind.introspect.BeanPropertyDefinition;
import com.fasterxml.jackson.databind.util.ClassUtil;
import com.fasterxml.jackson.databind.util.TokenBuffer;
import java.io.IOException;
import java.time.Year;
import java.time.temporal.Temporal;
import java.time.temporal.TemporalAmount;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Closes the two gaps where Jackson would make up a value: a bean's absent property, and a number read as a time. */
final class StrictValues extends BeanDeserializerModifier {
    private static final long serialVersionUID = 1L;

    @Override
    public JsonDeserializer<?> modifyDeserializer(
            DeserializationConfig config, BeanDescription bean, JsonDeserializer<?> deserializer) {
        Class<?> type = bean.getBeanClass();
        if (type != Year.class
                && (Temporal.class.isAssignableFrom(type) || TemporalAmount.class.isAssignableFrom(type))) {
            return new TextOnly(deserializer);
        }
        if (!(deserializer instanceof BeanDeserializer) || type.isRecord()) {
            return deserializer;
        }
        List<BeanPropertyDefinition> required = bean.findProperties().stream()
                .filter(p -> !p.hasConstructorParameter() && p.couldDeserialize() && p.getAccessor() != null)
                .filter(p -> Stream.of(p.getField(), p.getGetter(), p.getSetter())
                        .filter(Objects::nonNull)
                        .noneMatch(StrictProperties::isOptional))
                .toList();
        required.forEach(property -> property.getAccessor().fixAccess(true));
        return required.isEmpty() ? deserializer : new CompleteBean(deserializer, required);
    }

    /** A bare number may be seconds or milliseconds, and a wrong guess is off by millennia. */
    private static final class TextOnly extends DelegatingDeserializer {
        private static final long serialVersionUID = 1L;

        TextOnly(JsonDeserializer<?> delegate) {
            super(delegate);
        }

        @Override
        protected JsonDeserializer<?> newDelegatingInstance(JsonDeserializer<?> delegate) {
            return new TextOnly(delegate);
        }

        @Override
        public Object deserialize(JsonParser parser, DeserializationContext context) throws IOException {
            if (parser.currentToken().isNumeric()
                    || (parser.hasToken(JsonToken.VALUE_STRING)
                            && parser.getText().matches("[\\d.\\s]*"))) {
                throw MismatchedInputException.from(
                        parser, handledType(), "a bare number has no unit. Send ISO 8601 text, or take a long");
            }
            return super.deserialize(parser, context);
        }
    }

    /** Refuses a bean in which a required property was left null, zero or false. A field's own initial value may stand. */
    private static final class CompleteBean extends DelegatingDeserializer {
        private static final long serialVersionUID = 1L;

        private final transient List<BeanPropertyDefinition> required;

        CompleteBean(JsonDeserializer<?> delegate, List<BeanPropertyDefinition> required) {
            super(delegate);
            this.required = required;
        }

        @Override
        protected JsonDeserializer<?> newDelegatingInstance(JsonDeserializer<?> delegate) {
            return new CompleteBean(delegate, required);
        }

        @Override
        public Object deserialize(JsonParser parser, DeserializationContext context) throws IOException {
            if (!parser.hasToken(JsonToken.START_OBJECT) && !parser.hasToken(JsonToken.FIELD_NAME)) {
                return super.deserialize(parser, context);
            }
            TokenBuffer buffer = context.bufferAsCopyOfValue(parser);
            Object bean = super.deserialize(buffer.asParserOnFirstToken(), context);
            for (BeanPropertyDefinition property : required) {
                Object value = property.getAccessor().getValue(bean);
                Class<?> type = property.getRawPrimaryType();
                if (value == null
                        || (type.isPrimitive()
                                && value.equals(ClassUtil.defaultValue(type))
                                && !has(buffer, property, context))) {
                    var missing = MismatchedInputException.from(parser, type, StrictJson.MISSING);
                    missing.prependPath(bean, property.getName());
                    throw missing;
                }
            }
            return bean;
        }

        private static boolean has(TokenBuffer object, BeanPropertyDefinition property, DeserializationContext context)
                throws IOException {
            var aliases = context.getAnnotationIntrospector().findPropertyAliases(property.getPrimaryMember());
            try (JsonParser fields = object.asParserOnFirstToken()) {
                for (String name = fields.nextFieldName(); name != null; name = fields.nextFieldName()) {
                    String given = name;
                    if (given.equalsIgnoreCase(property.getName())
                            || (aliases != null
                                    && aliases.stream().anyMatch(a -> given.equalsIgnoreCase(a.getSimpleName())))) {
                        return true;
                    }
                    fields.nextToken();
                    fields.skipChildren();
                }
            }
            return false;
        }
    }
}
