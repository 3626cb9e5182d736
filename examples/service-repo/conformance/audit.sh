#!/bin/sh
# Audits the service. Arguments go to `specmut audit`. The README explains each --allow.
set -eu
cd "$(dirname "$0")/.."
# shellcheck source=/dev/null
. conformance/common.sh

on_service audit --known-failing known-failures.json \
    --allow known-failed --allow no-baseline-control "$@"
