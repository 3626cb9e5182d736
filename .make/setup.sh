#!/bin/sh
# Installs what the given make goals need. With none, installs everything.
set -eu
cd "$(dirname "$0")/.."

needs=build
[ $# -gt 0 ] || set -- lint coverage fuzz bench-peer
for goal in "$@"; do
    case $goal in
    all | demo | clean | install | uninstall | dist) ;;
    deb) needs="$needs deb" ;;
    guide-test) needs="$needs test lint coverage fuzz bench-peer" ;;
    *) needs="$needs test $goal" ;;
    esac
done

is_needed() {
    case " $needs " in
    *" $1 "*) return 0 ;;
    *) return 1 ;;
    esac
}

missing=
while read -r group package probe; do
    if is_needed "$group" && ! sh -c "$probe" </dev/null >/dev/null 2>&1; then
        missing="$missing $package"
    fi
done <.make/packages.txt

as_root() {
    if [ "$(id -u)" -eq 0 ]; then "$@"; else sudo "$@"; fi
}

if [ -n "$missing" ]; then
    if ! command -v apt-get >/dev/null; then
        echo "Install your system's equivalents of these Debian packages:$missing" >&2
        echo "Then run make again, without 'setup'." >&2
        exit 1
    fi
    if [ "$(id -u)" -ne 0 ] && ! command -v sudo >/dev/null; then
        echo "As root, run: apt-get install$missing" >&2
        exit 1
    fi
    echo "Installing:$missing"
    as_root apt-get update -qq
    # shellcheck disable=SC2086 # one word for each package
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
fi

if is_needed test; then
    make --no-print-directory --silent node-packages
fi
