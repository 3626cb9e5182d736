#!/bin/sh
# threads.sh SPECMUT RUNNER: every route that uses threads, on a build with ThreadSanitizer.
# RUNNER is a plain build, which answers the emitted suites.
set -eu
specmut=$1
runner=$2
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export TSAN_OPTIONS=exitcode=99:halt_on_error=1

# ThreadSanitizer cannot start under the address randomization of recent kernels.
check() {
    status=0
    setarch -R "$specmut" "$@" >"$scratch/output" 2>&1 || status=$?
    case $status in
    0 | 1 | 3) ;;
    *)
        cat "$scratch/output"
        echo "specmut $* exited with $status"
        exit 1
        ;;
    esac
}

audit() {
    check audit --jobs 2 "$@"
    grep -q '^mutation audit of\|^emitted' "$scratch/output" || {
        cat "$scratch/output"
        echo "specmut audit $* audited nothing"
        exit 1
    }
}

emit_and_collect() {
    audit --path "$path" --emit "$scratch/emission" "$@"
    find "$scratch/emission" -name suite.json | while IFS= read -r suite; do
        report=${suite%suite.json}report.json
        "$runner" run --path "$path" --target interpreted --suite "$suite" --report-out "$report" \
            >/dev/null 2>&1 || [ -s "$report" ]
    done
    audit --collect "$scratch/emission"
    rm -r "$scratch/emission"
}

for shape in domains:250 fields:8 refusals:6 lifecycle:6 chain:3 actors:4 events:120; do
    python3 tests/bench/shapes.py "${shape%:*}" "${shape#*:}" "$scratch/shapes/${shape%:*}"
done

for path in examples/billing examples/oracle-fixture "$scratch"/shapes/* ../shared/corpus/*; do
    [ -f "$path/system.yaml" ] || continue
    echo "${path#"$scratch/"}"
    audit --path "$path" --target interpreted --class all --report "detail=$scratch/detail.json"
done

for target in billing oracle-fixture; do
    path=examples/$target
    echo "$path, by every other route"
    check run --path "$path" --target interpreted --suite "suites/$target.json"
    audit --path "$path" --target "$target"
    audit --path "$path" --target interpreted --no-reuse
    audit --path "$path" --suite "suites/$target.json"
    audit --path "$path" --target process --eventual-timeout 0.01 -- "$specmut" serve --path "$path"
    emit_and_collect --pack
    emit_and_collect --shard 1/5
done
echo "ThreadSanitizer found nothing."
