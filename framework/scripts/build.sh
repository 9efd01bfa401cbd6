# shellcheck shell=sh
# Source this from a launch script, after jdk.sh and with $root set to the top of the repository.

# Runs Maven goals on a module and what it needs, leaving out tests and checks. Silent unless it fails.
quayhand_build() (
    module=$1
    shift
    if ! command -v mvn >/dev/null; then
        echo "Quayhand needs Maven 3.8 or newer, and there is no mvn on the PATH." >&2
        exit 1
    fi
    echo "Building $module (the first time, Maven downloads its libraries)" >&2
    cd "${root:?}" || exit
    if ! output=$(mvn -B -q -Dquick -Dmaven.test.skip=true -pl "$module" -am "$@" 2>&1); then
        printf '%s\n' "$output" >&2
        exit 1
    fi
)

# Builds a module and becomes its main class: quayhand_launch MODULE [JVM option...] CLASS [argument...]
quayhand_launch() {
    module=$1
    shift
    quayhand_build "$module" compile dependency:build-classpath \
        -DincludeScope=runtime -Dmdep.outputFile=target/class-path || exit
    target=${root:?}/$module/target
    exec java --enable-native-access=ALL-UNNAMED -Dio.netty.noUnsafe=true \
        -cp "$target/classes:$(cat "$target/class-path")" "$@"
}
