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
import com.fasterxml.jackson.databind.introspect.AnnotatedMember;
import com.fasterxml.jackson.databind.introspect.BeanPropertyDefinition;
import com.fasterxml.jackson.databind.util.ClassUtil;
import com.fasterxml.jackson.databind.util.TokenBuffer;
import java.io.IOException;
import java.time.Year;
import java.time.temporal.Temporal;
import java.time.temporal.TemporalAmount;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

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
        List<Required> required = new ArrayList<>();
        for (BeanPropertyDefinition property : bean.findProperties()) {
            AnnotatedMember field = fieldOf(bean, property);
            boolean optional = Stream.of(field, property.getGetter(), property.getSetter())
                    .filter(Objects::nonNull)
                    .anyMatch(StrictProperties::isOptional);
            if (!optional && !property.hasConstructorParameter() && property.couldDeserialize()) {
                required.add(Required.of(property, field != null ? field : property.getGetter(), config));
            }
        }
        return required.isEmpty() ? deserializer : new CompleteBean(deserializer, required);
    }

    /** Jackson itself forgets a private field that has only a setter. */
    private static @Nullable AnnotatedMember fieldOf(BeanDescription bean, BeanPropertyDefinition property) {
        for (AnnotatedMember field : bean.getClassInfo().fields()) {
            if (field.getName().equals(property.getInternalName())) {
                return field;
            }
        }
        return null;
    }

    /**
     * A property that may not be left out.
     *
     * @param spellings its names, in any letter case
     * @param reader what tells its value; null if nothing does
     */
    private record Required(
            String name, Set<String> spellings, @Nullable AnnotatedMember reader) {
        static Required of(
                BeanPropertyDefinition property, @Nullable AnnotatedMember reader, DeserializationConfig config) {
            Set<String> spellings = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
            spellings.add(property.getName());
            var aliases = config.getAnnotationIntrospector().findPropertyAliases(property.getPrimaryMember());
            if (aliases != null) {
                aliases.forEach(alias -> spellings.add(alias.getSimpleName()));
            }
            if (reader != null) {
                reader.fixAccess(true);
            }
            return new Required(property.getName(), spellings, reader);
        }

        boolean isMissing(Object bean, TokenBuffer json) throws IOException {
            if (reader == null) {
                return !isIn(json);
            }
            Object value = reader.getValue(bean);
            Class<?> type = reader.getRawType();
            return value == null || (type.isPrimitive() && value.equals(ClassUtil.defaultValue(type)) && !isIn(json));
        }

        private boolean isIn(TokenBuffer json) throws IOException {
            try (JsonParser fields = json.asParserOnFirstToken()) {
                for (String given = fields.nextFieldName(); given != null; given = fields.nextFieldName()) {
                    if (spellings.contains(given)) {
                        return true;
                    }
                    fields.nextToken();
                    fields.skipChildren();
                }
            }
            return false;
        }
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

        private final transient List<Required> required;

        CompleteBean(JsonDeserializer<?> delegate, List<Required> required) {
            super(delegate);
            this.required = required;
        }

        @Override
        protected JsonDeserializer<?> newDelegatingInstance(JsonDeserializer<?> delegate) {
            return new CompleteBean(delegate, required);
        }

        @Override
        public Object deserialize(JsonParser parser, DeserializationContext context) throws IOException {
            TokenBuffer buffer = context.bufferForInputBuffering(parser);
            // A subtype gets the parser after its type property, so part-way through the object or at its end.
            switch (parser.currentToken()) {
                case START_OBJECT, FIELD_NAME -> buffer.deserialize(parser, context);
                case END_OBJECT -> {
                    buffer.writeStartObject();
                    buffer.writeEndObject();
                }
                default -> {
                    return super.deserialize(parser, context);
                }
            }
            Object bean = super.deserialize(buffer.asParserOnFirstToken(), context);
            for (Required property : required) {
                if (property.isMissing(bean, buffer)) {
                    var missing = MismatchedInputException.from(parser, handledType(), StrictJson.MISSING);
                    missing.prependPath(bean, property.name());
                    throw missing;
                }
            }
            return bean;
        }
    }
}
