package dev.quayhand.handler;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.exc.StreamReadException;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.exc.InvalidDefinitionException;
import com.fasterxml.jackson.databind.exc.InvalidNullException;
import dev.quayhand.Codec;
import dev.quayhand.ConfigurationException;
import java.io.IOException;
import java.lang.reflect.Type;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/** Reads and writes JSON with Jackson, and words its errors for whoever reads the poison queue. */
public final class JsonCodec implements Codec {
    private static final JsonFactory LITERALS = new JsonFactory();

    private final ObjectMapper mapper;
    private final Map<Type, ObjectReader> readers = new ConcurrentHashMap<>();

    private static final class Strict {
        static final JsonCodec CODEC = new JsonCodec(StrictJson.mapper());
    }

    public JsonCodec(ObjectMapper mapper) {
        this.mapper = mapper;
    }

    public static Codec strict() {
        return Strict.CODEC;
    }

    /** The text, if the bytes are exactly one JSON string. */
    static Optional<String> stringLiteral(byte[] bytes) {
        try (JsonParser parser = LITERALS.createParser(bytes)) {
            String text = parser.nextTextValue();
            return parser.nextToken() == null ? Optional.ofNullable(text) : Optional.empty();
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    @Override
    public Object decode(byte[] body, Type type) throws IOException {
        try {
            return readers.computeIfAbsent(type, key -> mapper.readerFor(mapper.constructType(key)))
                    .readValue(body);
        } catch (InvalidDefinitionException e) {
            throw new ConfigurationException("JSON cannot be read as that type: " + e.getOriginalMessage()
                    + ". Use a record, or a class with a constructor without parameters.");
        } catch (JsonProcessingException e) {
            throw new IOException(explain(e, type), e);
        }
    }

    private static String explain(JsonProcessingException e, Type type) {
        if (e instanceof StreamReadException) {
            JsonLocation at = e.getLocation();
            return "The body is not JSON"
                    + (at == null ? "" : " at line " + at.getLineNr() + ", column " + at.getColumnNr())
                    + ", plain or as base64: " + e.getOriginalMessage()
                    + ". For other text, take a String and check the encoding setting.";
        }
        String path = e instanceof JsonMappingException mapping
                ? mapping.getPath().stream()
                        .map(step ->
                                step.getFieldName() == null ? "[" + step.getIndex() + "]" : "." + step.getFieldName())
                        .collect(Collectors.joining())
                : "";
        String problem = e instanceof InvalidNullException ? StrictJson.MISSING : e.getOriginalMessage();
        return "The body does not fit " + type.getTypeName() + " at $" + path + ": " + problem;
    }

    @Override
    public byte[] encode(Object value) throws IOException {
        return mapper.writeValueAsBytes(value);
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
            // An empty object fits few types. Only a type that nothing could fit is an error here.
        }
    }
}
