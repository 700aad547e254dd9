# shellcheck shell=bash
# A scratch folder and a display of their own, for scripts that open the real window.

scratch=$(mktemp -d)
started=()

clean_up() {
    ((${#started[@]} == 0)) || kill "${started[@]}" 2>/dev/null || true
    wait
    rm -rf "$scratch"
}
trap clean_up EXIT

# Runs a command in the background, until the script ends at the latest.
start() {
    "$@" &
    started+=($!)
}

stop_last() {
    kill "${started[-1]}"
    wait "${started[-1]}" || true
    unset 'started[-1]'
}

# Usage: wait_for WHAT COMMAND...
wait_for() {
    local deadline=$((SECONDS + 60))
    until "${@:2}"; do
        ((SECONDS < deadline)) || fail "waited in vain for $1"
        sleep 0.3
    done
}

# Usage: start_display WIDTHxHEIGHT
start_display() {
    install_packages xvfb xdotool imagemagick
    start Xvfb -displayfd 3 -nolisten tcp -nocursor -noreset -screen 0 "$1x24" 3>"$scratch/display"
    wait_for "the X server" test -s "$scratch/display"
    DISPLAY=:$(<"$scratch/display")
    export DISPLAY
    unset WAYLAND_DISPLAY QT_QPA_PLATFORM
}

# Runs a command with none of the user's settings.
as_stranger() {
    exec env --chdir="$scratch" HOME="$(mktemp -d -p "$scratch")" XDG_RUNTIME_DIR="$scratch" \
        XDG_CONFIG_HOME= XDG_STATE_HOME= DBUS_SESSION_BUS_ADDRESS=disabled: LC_ALL=C.UTF-8 LANGUAGE= "$@"
}
