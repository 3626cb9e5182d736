/* Each part is a file of one specification. */
#include "base/yaml.h"
#include "base/yaml_survey.h"
#include "fuzz/fuzz.h"

/* The reader surveys only files far larger than these. */
static void survey(Arena *arena, SourceText part)
{
    SourceFile file = {.text = part.bytes, .length = part.length};
    Diags diags = {.arena = arena};
    fuzz_require(!yaml_survey(&file, SIZE_MAX).fault ||
                     !yaml_read_bytes(arena, "a", "a", part.bytes, part.length, &diags),
                 "the survey finds no fault in a file that can be read", part.bytes);
}

void fuzz_one(Arena *arena, Parts parts)
{
    EACH (part, parts)
        if (utf8_check(part->bytes, part->length) == part->length)
            survey(arena, *part);
    Diags diags = {.arena = arena};
    const Spec *spec = load_spec_texts(arena, parts.items, parts.count, &diags);
    fuzz_show_diags(&diags);
    fuzz_require(spec || diags.error_count, "a refused specification has an error", NULL);
    if (spec)
        fuzz_use_spec(arena, spec, parts.items[parts.count - 1].length);
}
