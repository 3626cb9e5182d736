#include "support/suites.h"

#include "base/json.h"
#include "base/yaml.h"
#include "support/spec.h"
#include "support/unit.h"

#include <string.h>

const Value *value_from_yaml(Arena *arena, const char *yaml)
{
    Diags diags = {.arena = arena};
    const Yaml *root = yaml_read_bytes(arena, "test", "test", yaml, strlen(yaml), &diags);
    if (!root)
        fail_msg("%s", diags_as_text(&diags));
    return yaml_to_value(arena, root);
}

const char *suite_text(Arena *arena, unsigned version, const char *members)
{
    const char *yaml = arena_format(
        arena,
        "{provenance: {suite_version: ess-conformance/%u, system: a, specification_version: v1, "
        "spec_digest: abcdefabcdefabcd, contract_digest: abcdefabcdefabcd%s}, %s}",
        version, version >= 34 ? ", scenario_initial_state: empty" : "", members);
    return json_compact(arena, value_from_yaml(arena, yaml));
}

const char *suite_text_of_steps(Arena *arena, unsigned version, const char *steps, const char *more)
{
    return suite_text(
        arena, version,
        arena_format(arena,
                     "scenarios: {a.C/outcome/ok: {purpose: p, source: [], steps: [%s], %s}}",
                     steps, more));
}

const Suite *suite_from_text(Arena *arena, const char *json)
{
    Failure failure = {.arena = arena};
    const Suite *suite = suite_read_bytes(arena, "suite.json", json, strlen(json), &failure);
    if (!suite)
        fail_msg("%s", failure.message);
    return suite;
}

const char *suite_as_text(Arena *arena, const Suite *suite, unsigned max_version)
{
    Suite copy = *suite;
    Text text = {.arena = arena};
    suite_write(&text, &copy, max_version);
    return text_string(&text);
}
