# shellcheck shell=sh
# Source this from a launch script. It exports a JAVA_HOME that is a JDK 21 or newer and puts it
# first on the PATH, so that both `java` and `mvn` use it, or ends the script saying what to do.
# It tries JAVA_HOME, then the PATH, then the folders where installers put JDKs.

# Succeeds if the folder holds a JDK 21+. Reading its release file is quicker than starting it.
quayhand_is_jdk() {
    [ -x "$1/bin/javac" ] && [ -r "$1/release" ] &&
        [ "$(sed -n 's/^JAVA_VERSION="\([0-9]*\).*/\1/p' "$1/release")" -ge 21 ] 2>/dev/null
}

# Prints the home of the JDK to use.
quayhand_find_jdk() (
    if [ -n "${JAVA_HOME:-}" ] && quayhand_is_jdk "$JAVA_HOME"; then
        printf '%s\n' "$JAVA_HOME"
        return
    fi
    # The java on the PATH is often a link or a shim, so ask it where it lives.
    on_path=$(java -XshowSettings:properties -version 2>&1 | sed -n 's/^ *java\.home = //p') || true
    for candidate in "$on_path" \
        /usr/lib/jvm/* /usr/lib64/jvm/* /usr/java/* /opt/java/* /opt/*jdk* \
        /Library/Java/JavaVirtualMachines/*/Contents/Home \
        /opt/homebrew/opt/openjdk*/libexec/openjdk.jdk/Contents/Home \
        /usr/local/opt/openjdk*/libexec/openjdk.jdk/Contents/Home \
        "${HOME:-}"/Library/Java/JavaVirtualMachines/*/Contents/Home \
        "${HOME:-}"/.sdkman/candidates/java/* "${HOME:-}"/.jdks/* \
        "${HOME:-}"/.asdf/installs/java/* "${HOME:-}"/.local/share/mise/installs/java/*; do
        if quayhand_is_jdk "$candidate"; then
            printf '%s\n' "$candidate"
            return
        fi
    done
    return 1
)

if ! JAVA_HOME=$(quayhand_find_jdk); then
    echo "Quayhand needs a JDK 21 or newer, and none was found. Install one, or set JAVA_HOME to it." >&2
    exit 1
fi
PATH=$JAVA_HOME/bin:$PATH
export JAVA_HOME PATH
