package dev.quayhand.processor;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaFileObject;
import javax.tools.ToolProvider;

/** A user's project, compiled by the real compiler, which finds the processor by its service file. */
record Build(Path directory) {
    record Problem(long line, String message) {}

    /** Compiles one file of the package {@code shop}, whose lines keep their numbers. */
    List<Problem> compile(String source, String... options) throws IOException {
        Path file = Files.writeString(
                Files.createTempFile(directory, "Source", ".java"),
                "package shop; import dev.quayhand.*; import java.util.*; " + source);
        var compiler = ToolProvider.getSystemJavaCompiler();
        var found = new DiagnosticCollector<JavaFileObject>();
        String classPath = directory + File.pathSeparator + System.getProperty("java.class.path");
        var all = new ArrayList<>(List.of("-d", directory.toString(), "-cp", classPath));
        all.addAll(options.length > 0 ? List.of(options) : List.of("-processorpath", classPath));
        try (var files = compiler.getStandardFileManager(found, Locale.ROOT, UTF_8)) {
            compiler.getTask(null, files, found, all, null, files.getJavaFileObjects(file))
                    .call();
        }
        return found.getDiagnostics().stream()
                .map(problem -> new Problem(problem.getLineNumber(), problem.getMessage(Locale.ROOT)))
                .toList();
    }

    URLClassLoader loader() throws IOException {
        return new URLClassLoader(new URL[] {directory.toUri().toURL()}, Build.class.getClassLoader());
    }
}
