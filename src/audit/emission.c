#include "audit/emission.h"

#include "audit/forecast.h"
#include "audit/manifest.h"
#include "base/file.h"
#include "base/sha256.h"

#include <string.h>

bool emission_dir_is_safe(const char *dir)
{
    static const char ALLOWED[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789._-";
    for (;;) {
        size_t length = strspn(dir, ALLOWED);
        if (length <= 2 && strspn(dir, ".") == length)
            return false;
        if (dir[length] != '/')
            return !dir[length];
        dir += length + 1;
    }
}

Refusals refusals_without(Arena *arena, Refusals refusals, Refusals taken)
{
    Refusals left = {0};
    uint32_t next = 0;
    EACH (refusal, refusals) {
        while (next < taken.count && refusal_compare(&taken.items[next], refusal) < 0)
            next++;
        if (next < taken.count && refusal_compare(&taken.items[next], refusal) == 0)
            next++;
        else
            PUSH(arena, left, *refusal);
    }
    return left;
}

bool emission_read_json(Arena *arena, const char *folder, const char *dir, const char *name,
                        JsonFile *file, Failure *failure)
{
    const char *relative = dir ? path_join(arena, dir, name) : name;
    *file = (JsonFile){.path = path_join(arena, folder, relative)};
    file->bytes =
        file_read_below(arena, folder, relative, DOCUMENT_FILE_LIMIT, &file->length, failure);
    return file->bytes && json_parse_file(arena, file, failure);
}

static bool holds(Arena *arena, const char *folder, const char *name)
{
    return file_kind_unfollowed(path_join(arena, folder, name)) != FILE_MISSING;
}

SuiteEmission *emission_read(Arena *arena, const char *folder, Failure *failure)
{
    bool has_forecast = holds(arena, folder, FORECAST_FILE);
    FileBytes manifest = {0};
    JsonFile file;
    if (!has_forecast || holds(arena, folder, MANIFEST_FILE)) {
        if (!emission_read_json(arena, folder, NULL, MANIFEST_FILE, &file, failure))
            return NULL;
        SuiteEmission *emission = manifest_read(arena, &file, failure);
        if (!emission || !has_forecast)
            return emission;
        manifest = (FileBytes){file.bytes, file.length};
    }
    if (!emission_read_json(arena, folder, NULL, FORECAST_FILE, &file, failure))
        return NULL;
    return forecast_read(arena, &file, manifest, failure);
}
