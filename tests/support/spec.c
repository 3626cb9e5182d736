#include "support/spec.h"

#include "base/file.h"

#include <setjmp.h>
#include <string.h>

#include <cmocka.h>

const char *diags_as_text(const Diags *diags)
{
    Text text = {.arena = diags->arena};
    EACH (diag, diags->list)
        diag_render(&text, diag);
    return text_string(&text);
}

static const Spec *loaded_or_fail(const Spec *spec, const Diags *diags)
{
    if (!spec)
        fail_msg("the specification does not load:\n%s", diags_as_text(diags));
    return spec;
}

const Spec *spec_from_text(Arena *arena, const char *yaml)
{
    Diags diags = {.arena = arena};
    SourceText text = {.relative = "system.yaml", .bytes = yaml, .length = strlen(yaml)};
    return loaded_or_fail(load_spec_texts(arena, &text, 1, &diags), &diags);
}

const Spec *spec_from_path(Arena *arena, const char *path)
{
    Diags diags = {.arena = arena};
    return loaded_or_fail(load_spec(arena, path, 1, &diags), &diags);
}

static const char *path_or_skip(Arena *arena, const char *folder, const char *name)
{
    const char *path = path_join(arena, folder, name);
    if (file_kind(path) == FILE_MISSING)
        skip();
    return path;
}

const char *corpus_path(Arena *arena, const char *name)
{
    return path_or_skip(arena, "../shared/corpus", name);
}

const char *case_path(Arena *arena, const char *name)
{
    return path_or_skip(arena, "../shared/cases", name);
}
