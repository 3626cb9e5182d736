#!/bin/sh
# Usage: known-failures.sh init|check|rebind
# Runs the suite afresh, and gives its report to `specmut known-failures`.
set -eu
cd "$(dirname "$0")/.."
# shellcheck source=/dev/null
. conformance/common.sh

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# A run with failures exits 1, and writes its report all the same.
on_service run --report-out "$scratch/report.json" || test -f "$scratch/report.json"
"$SPECMUT" known-failures "$@" \
    --observed-report "$scratch/report.json" --implementation-build "$SERVICE_BUILD"
