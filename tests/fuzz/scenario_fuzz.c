/* An authored scenario, compiled against each specification that it could be written for. */
#include "base/yaml.h"
#include "fuzz/fuzz.h"
#include "suite/author.h"
#include "suite/authored.h"
#include "target/interpreted.h"

static void compile_and_run(Arena *arena, const Spec *spec, const Yaml *root)
{
    Diags diags = {.arena = arena};
    Model model = {.spec = spec};
    const Scenario *scenario = author_scenario(arena, &model, root, &diags);
    fuzz_show_diags(&diags);
    fuzz_require(scenario || diags.error_count, "a refused scenario has an error", NULL);
    if (!scenario)
        return;
    Suite suite = *fuzz_suite("billing.json");
    fuzz_run(arena, interpreted_open(arena, &model, CHOICES_USUAL), scenario, suite.events);
    authored_write(&(Text){.arena = arena}, &model, scenario);
    suite.scenarios = (Scenarios){&scenario, 1, 1};
    fuzz_require_readable(arena, suite);
}

void fuzz_one(Arena *arena, Parts parts)
{
    SourceText part = parts.items[0];
    const Yaml *root = yaml_read_bytes(arena, "a.yaml", "a.yaml", part.bytes, part.length,
                                       &(Diags){.arena = arena});
    if (!root)
        return;
    compile_and_run(arena, fuzz_spec("billing"), root);
    compile_and_run(arena, fuzz_spec("desk"), root);
}
