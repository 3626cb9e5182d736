#!/bin/sh
# Usage: worked.sh init|check|rebind
# Runs each faulty service afresh, and gives its report to `specmut known-failures`.
set -eu
cd "$(dirname "$0")/.."
SPECMUT=${SPECMUT:-build/specmut}
verb=$1

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# The service is an example with one wrong rule, and the name of that rule stands for its build.
declaration() {
    example=$1 mutant=$2
    build=sha256:$(printf %s "$mutant" | sha256sum | cut -c1-64)
    report=$scratch/$example.json
    # A run with failures exits 1, and writes its report all the same.
    "$SPECMUT" run --path "examples/$example" --report-out "$report" --target process \
        -- "$SPECMUT" serve --path "examples/$example" --mutant "$mutant" || test -f "$report"
    "$SPECMUT" known-failures "$verb" --known-failing "known-failures/$example.json" \
        --observed-report "$report" --implementation-build "$build"
}

declaration billing error-swap/billing.invoice.PayInvoice/not-found
declaration oracle-fixture error-swap/oracle.booking.CheckIn/wrong-state
