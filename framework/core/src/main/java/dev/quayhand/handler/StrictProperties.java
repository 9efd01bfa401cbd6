package dev.quayhand.handler;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.databind.PropertyName;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.AnnotatedField;
import com.fasterxml.jackson.databind.introspect.AnnotatedMethod;
import com.fasterxml.jackson.databind.introspect.AnnotatedParameter;
import com.fasterxml.jackson.databind.introspect.JacksonAnnotationIntrospector;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.Executable;
import java.lang.reflect.Parameter;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes a property refuse null unless it is declared nullable, and lets it be spelled in snake case too. */
final class StrictProperties extends JacksonAnnotationIntrospector {
    private static final long serialVersionUID = 1L;

    /** Whether a field, getter, setter or parameter is {@code Optional} or has any library's {@code @Nullable}. */
    static boolean isOptional(Annotated member) {
        return switch (member) {
            case AnnotatedParameter p -> isOptional(parameter(p));
            case AnnotatedField f ->
                isOptional(f.getAnnotated(), f.getAnnotated().getAnnotatedType());
            case AnnotatedMethod m
            when m.getParameterCount() == 1 -> isOptional(m.getAnnotated().getParameters()[0]);
            case AnnotatedMethod m ->
                isOptional(m.getAnnotated(), m.getAnnotated().getAnnotatedReturnType());
            default -> true;
        };
    }

    private static boolean isOptional(Parameter parameter) {
        // Some compilers leave a component's annotations off the parameter of a compact constructor.
        RecordComponent[] components =
                parameter.getDeclaringExecutable().getDeclaringClass().getRecordComponents();
        return isOptional(parameter, parameter.getAnnotatedType())
                || (components != null
                        && Arrays.stream(components)
                                .anyMatch(component -> component.getName().equals(parameter.getName())
                                        && isOptional(component, component.getAnnotatedType())));
    }

    private static boolean isOptional(AnnotatedElement declaration, AnnotatedType type) {
        return type.getType().getTypeName().startsWith("java.util.Optional")
                || Stream.of(declaration, type)
                        .flatMap(element -> Arrays.stream(element.getAnnotations()))
                        .map(Annotation::annotationType)
                        .anyMatch(annotation -> annotation.getSimpleName().equals("Nullable"));
    }

    private static Parameter parameter(AnnotatedParameter parameter) {
        return ((Executable) parameter.getOwner().getAnnotated()).getParameters()[parameter.getIndex()];
    }

    /** For records and other constructors. Jackson treats an absent argument as null. Beans are left to StrictValues. */
    @Override
    public JsonSetter.Value findSetterInfo(Annotated member) {
        JsonSetter.Value declared = super.findSetterInfo(member);
        return member instanceof AnnotatedParameter && declared.nonDefaultValueNulls() == null && !isOptional(member)
                ? declared.withValueNulls(Nulls.FAIL)
                : declared;
    }

    @Override
    public @Nullable List<PropertyName> findPropertyAliases(Annotated member) {
        List<PropertyName> declared = super.findPropertyAliases(member);
        String name = javaName(member);
        String snake = PropertyNamingStrategies.SnakeCaseStrategy.INSTANCE.translate(name);
        if (snake.equalsIgnoreCase(name)) {
            return declared;
        }
        List<PropertyName> aliases = new ArrayList<>(declared == null ? List.of() : declared);
        aliases.add(PropertyName.construct(snake));
        return aliases;
    }

    private static String javaName(Annotated member) {
        return switch (member) {
            case AnnotatedParameter p -> parameter(p).getName();
            case AnnotatedMethod m -> m.getName().replaceFirst("^set", "");
            default -> member.getName();
        };
    }
}
