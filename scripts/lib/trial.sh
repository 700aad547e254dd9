# shellcheck shell=bash
# Judges an installed program. Each function takes the command that starts it.

# shellcheck source=scripts/lib/display.sh
source "$(dirname "${BASH_SOURCE[0]}")/display.sh"

# Usage: has_pixels PICTURE COLOUR LEAST
has_pixels() {
    local found
    found=$(convert "$1" -alpha off -fuzz 1% -fill black +opaque "$2" -fill white -opaque "$2" \
        -format '%[fx:round(mean * w * h)]' -precision 9 info:)
    ((found >= $3))
}

# The default scene has this background, and the sidebar this colour.
shows_the_window() { has_pixels "$1" '#334d4d' 100000 && has_pixels "$1" '#202329' 50000; }

screen_shows_the_window() {
    import -window root "$scratch/screen.png" && shows_the_window "$scratch/screen.png"
}

screen_is_empty() { ! screen_shows_the_window; }

# Usage: try_render FOLDER COMMAND...   FOLDER is where the command's working folder is.
try_render() {
    rm -f "$1/red.png"
    (as_stranger env -u DISPLAY "${@:2}" render shape:box -o red.png --size 100x100 \
        --set 'object.0.material={model="unlit", diffuse=[1, 0, 0]}')
    has_pixels "$1/red.png" red 2000 || fail "the picture does not show the box"
    echo "ok: it renders without a display"
}

try_window() {
    wait_for "an empty screen" screen_is_empty
    start as_stranger "$@" 2>"$scratch/errors"
    (wait_for "the window" screen_shows_the_window) || fail "it said: $(<"$scratch/errors")"
    stop_last
    ! grep -E 'qml|error' "$scratch/errors" || fail "the window warned"
    echo "ok: it opens its window"
}
