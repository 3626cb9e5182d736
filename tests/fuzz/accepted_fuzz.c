/* A file of accepted entries: read, held against a specification, edited and laid out again. */
#include "base/file.h"
#include "fuzz/fuzz.h"
#include "gate/acceptance.h"

void fuzz_one(Arena *arena, Parts parts)
{
    Failure failure = {.arena = arena};
    Diags diags = {.arena = arena};
    const char *path = fuzz_fixture(arena, ACCEPTED_FILE_NAME);
    bool is_written = file_write(path, parts.items[0].bytes, parts.items[0].length, &failure);
    fuzz_require(is_written, "the input can be written", failure.message);
    AcceptedFile *file = accepted_file_read(arena, path, &diags);
    fuzz_show_diags(&diags);
    fuzz_require(file || diags.error_count, "a refused file has an error", NULL);
    if (!file)
        return;
    acceptance_apply(arena, fuzz_spec("billing"), file->entries, NEW(arena, AuditResult));
    if (file->entries.count) {
        AcceptedEntry renewed = file->entries.items[0];
        renewed.lines = NULL;
        accepted_file_put(arena, file, renewed);
    }
    /* It is laid out and read back before the missing file stops the write. */
    file->path = fuzz_fixture(arena, "missing");
    accepted_file_write(arena, file, &failure);
}
