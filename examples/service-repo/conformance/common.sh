# shellcheck shell=sh
# Shared by the scripts beside it, which run in the service's folder.

SPECMUT=${SPECMUT:-../../build/specmut}

# Any digest that changes with the code will do: an image's or an archive's, say.
SERVICE_BUILD=${SERVICE_BUILD:-sha256:$(export LC_ALL=C && cat src/*.js | sha256sum | cut -c1-64)}

# Runs a specmut command on this service's share of the specification. Nothing in the service
# happens later than its answer, so there is little point in waiting for it.
on_service() {
    "$SPECMUT" "$@" --path ../billing --component invoice-service \
        --target process --implementation-build "$SERVICE_BUILD" --eventual-timeout 0.05 \
        -- node conformance/adapter.js
}
