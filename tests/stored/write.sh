#!/bin/sh
# Writes, in a folder named after this release, a file of each format that users keep.
# tests/cli/test_stored.py opens every such folder. One of a published release is never rewritten.
set -eu
cd "$(dirname "$0")"
specmut=$(cd ../.. && pwd)/build/specmut
release=$("$specmut" --version | cut -d ' ' -f 2)
mkdir "$release"
cd "$release"
spec=../system.yaml
bug=error-swap/desk.loan.Lend/too-long
build=sha256:$(printf %064d 1)

# A run with a failure, or an audit with a finding, exits 1 or 3 and writes its files all the same.
allow() { "$@" || test $? -ne 2; }

on_buggy_service() {
    allow "$specmut" "$@" --implementation-build "$build" --target process \
        -- specmut serve --path "$spec" --mutant "$bug"
}

PATH=$(dirname "$specmut"):$PATH
export XDG_CACHE_HOME="$PWD/cache"

"$specmut" synthesize --path "$spec" --out suite.json
on_buggy_service run --suite suite.json --report-out report.json \
    --execution-context-out execution.json
set -- --observed-report report.json --execution-context execution.json
"$specmut" known-failures init "$@" --reason "names the wrong error" --tracking DESK-7
"$specmut" report "$@" --suite suite.json --known-failing known-failures.json \
    --accounting-out accounting.json

set -- --path "$spec" --class guard-boundary --class error-swap
"$specmut" audit "$@" --emit emission
"$specmut" audit "$@" --emit pack --pack
find emission pack -name suite.json | while read -r suite; do
    allow "$specmut" run --path "$spec" --target interpreted --suite "$suite" \
        --report-out "${suite%/*}/report.json"
done
"$specmut" audit "$@" --target interpreted --report detail=detail.json
for shard in 1 2; do
    "$specmut" audit "$@" --target interpreted --shard "$shard/2" --report "detail=shard-$shard.json"
done
"$specmut" audit "$@" --implementation-build "$build" --target process \
    -- specmut serve --path "$spec"
mv cache/specmut/*.jsonl journal.jsonl
rm -r cache

# A suite without the boundary leaves a survivor, whose trace is written as a scenario.
python3 - <<'END'
import json
suite = json.load(open("suite.json"))
suite["scenarios"] = {name: {**body, "steps": body["steps"][:1]} for name, body in suite["scenarios"].items()}
json.dump(suite, open("weak.json", "w"))
END
allow "$specmut" audit --path "$spec" --class guard-boundary --suite weak.json \
    --write-scenarios scenarios
rm weak.json

"$specmut" accepted add sets-retarget/desk.loan.Lend/lent/days --as beyond-reach \
    --reason "only the ledger reads it" --path "$spec" --accepted specmut-accepted.yaml
mkdir configured
cp "$spec" configured
(cd configured && "$specmut" init --path system.yaml && rm -r .github)
