/* Each part is a file of one specification. */
#include "fuzz/fuzz.h"

void fuzz_one(Arena *arena, Parts parts)
{
    Diags diags = {.arena = arena};
    const Spec *spec = load_spec_texts(arena, parts.items, parts.count, &diags);
    fuzz_show_diags(&diags);
    fuzz_require(spec || diags.error_count, "a refused specification has an error", NULL);
    if (spec)
        fuzz_use_spec(arena, spec, parts.items[parts.count - 1].length);
}
