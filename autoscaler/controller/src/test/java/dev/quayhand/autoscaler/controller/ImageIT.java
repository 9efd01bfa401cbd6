package dev.quayhand.autoscaler.controller;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The image that Jib built with no base. The test's JVM stands in for the base image's. */
@Tag("cluster")
class ImageIT {
    @TempDir
    private Path directory;

    @Test
    void theEntryPointRunsFromTheUnpackedLayersAndIsNotRoot() throws IOException, InterruptedException {
        Path root = Files.createDirectory(directory.resolve("root"));
        untar(Path.of("target/jib-image.tar"), directory);
        JsonNode manifest = json("manifest.json").get(0);
        for (JsonNode layer : manifest.get("Layers")) {
            untar(directory.resolve(layer.asString()), root);
        }
        JsonNode config = json(manifest.get("Config").asString()).get("config");
        assertThat(config.get("User").asString()).isEqualTo("65532:65532");
        assertThat(config.get("Cmd").toString()).isEqualTo("[\"run\"]");

        Path classPath = root.resolve("app/jib-classpath-file");
        Files.writeString(classPath, Files.readString(classPath).replace("/app/", root + "/app/"));
        List<String> entryPoint = config.get("Entrypoint")
                .valueStream()
                .skip(1)
                .map(argument -> argument.asString().replace("/app/", root + "/app/"))
                .toList();
        Path kubeconfig = Chart.install("image");
        try (Autoscaler image = new Autoscaler(
                directory,
                entryPoint,
                List.of("run", "--port=0", "--lease=" + Chart.NAME),
                Map.of("KUBECONFIG", kubeconfig.toString()))) {
            image.awaitReady();
            Tenant.eventually().until(() -> image.metric("leader") == 1);
        }
    }

    private JsonNode json(String file) {
        return JsonMapper.shared().readTree(directory.resolve(file));
    }

    private static void untar(Path archive, Path into) throws IOException, InterruptedException {
        Process tar = new ProcessBuilder("tar", "-xf", archive.toString(), "-C", into.toString())
                .redirectErrorStream(true)
                .start();
        String output = new String(tar.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(tar.waitFor()).as(output).isZero();
    }
}
