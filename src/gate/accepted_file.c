#include "gate/accepted_file.h"

#include "base/file.h"
#include "base/members.h"
#include "base/sha256.h"
#include "base/yaml.h"

#define FORMAT "specmut-accepted/1"
#define KEYS(...) ((const char *const[]){__VA_ARGS__, NULL})

Strings acceptance_kinds(void)
{
    static const char *const KINDS[] = {"equivalent",         "unreachable-guard", "same-code",
                                        "model-precondition", "beyond-reach",      NULL};
    return strings_of(KINDS);
}

AcceptedFile *accepted_file_new(Arena *arena, const char *path)
{
    AcceptedFile file = {.path = path,
                         .header = "# Why these mutants may live. `specmut accepted add` writes an "
                                   "entry and its stamp.\nformat: " FORMAT "\nentries:\n",
                         .indent = "  ",
                         .trailer = ""};
    return CLONE(arena, AcceptedFile, &file);
}

static const char *read_text(const YamlEntry *entry, const char *key, Diags *diags)
{
    const Yaml *node = yaml_get(entry->value, key);
    if (node && node->kind == YAML_TEXT && node->text[strspn(node->text, " \t\r\n")])
        return node->text;
    diag_error(diags, (node ? node : entry->key)->span, NULL, "an entry needs `%s`, as text", key);
    return NULL;
}

static AcceptedEntry read_entry(const YamlEntry *written, Diags *diags)
{
    if (written->value->kind != YAML_MAP) {
        diag_error(diags, written->key->span, NULL,
                   "an entry is a mapping of `kind`, `reason` and `stamp`");
        return (AcceptedEntry){.id = written->name};
    }
    yaml_check_keys(written->value, KEYS("kind", "reason", "stamp"), NULL, diags);
    AcceptedEntry entry = {.id = written->name, .comments = ""};
    entry.kind = read_text(written, "kind", diags);
    if (entry.kind && !strings_contain(acceptance_kinds(), entry.kind)) {
        diag_error(diags, yaml_get(written->value, "kind")->span, NULL,
                   "`%s` is not a kind of entry", entry.kind);
        diag_suggest(diags, entry.kind, acceptance_kinds());
    }
    entry.reason = read_text(written, "reason", diags);
    entry.stamp = read_text(written, "stamp", diags);
    if (entry.stamp && !sha256_is_label(entry.stamp))
        diag_error(diags, yaml_get(written->value, "stamp")->span, NULL,
                   "a stamp is `sha256:` and 64 hex digits, as `specmut accepted add` writes it");
    return entry;
}

static size_t line_start(const SourceFile *source, size_t offset)
{
    while (offset && source->text[offset - 1] != '\n')
        offset--;
    return offset;
}

static size_t next_line(const SourceFile *source, size_t offset)
{
    offset += strcspn(source->text + offset, "\n");
    return offset + (offset < source->length);
}

static const char *whole_lines(Arena *arena, const SourceFile *source, size_t start, size_t end)
{
    const char *text = arena_substring(arena, source->text + start, end - start);
    return !*text || string_ends_with(text, "\n") ? text : arena_format(arena, "%s\n", text);
}

/* Cuts the text into lines that each belong to one entry. A file in flow style, or one that shares
 * nodes, cannot be cut so, and is written afresh. */
static void keep_layout(Arena *arena, AcceptedFile *file, const Yaml *key, const Yaml *map)
{
    const SourceFile *source = file->source;
    if (source->root->is_flow || map->is_flow || map->has_merge || source->aliases.count ||
        (map->kind == YAML_NULL && map->length))
        return;
    size_t cursor = next_line(source, key->span.end);
    file->header = whole_lines(arena, source, 0, cursor);
    for (uint32_t i = 0; i < file->entries.count; i++) {
        const YamlEntry *written = &map->entries.items[i];
        size_t start = line_start(source, written->key->span.start);
        size_t end = next_line(source, written->value->span.end);
        if (start < cursor)
            start = cursor;
        file->indent =
            arena_substring(arena, source->text + start, strspn(source->text + start, " "));
        file->entries.items[i].comments = whole_lines(arena, source, cursor, start);
        file->entries.items[i].lines = whole_lines(arena, source, start, end);
        cursor = end;
    }
    file->trailer = source->text + cursor;
}

static int compare_entries(const void *left, const void *right, void *context)
{
    (void)context;
    return strcmp(((const AcceptedEntry *)left)->id, ((const AcceptedEntry *)right)->id);
}

static AcceptedFile *read_root(Arena *arena, const char *path, const Yaml *root, Diags *diags)
{
    if (!root)
        return NULL;
    const Yaml *format = yaml_get(root, "format");
    const Yaml *map = yaml_get(root, "entries");
    if (!format || format->kind != YAML_TEXT || !string_equal(format->text, FORMAT) || !map ||
        (map->kind != YAML_MAP && map->kind != YAML_NULL)) {
        diag_error(diags, root->span, NULL,
                   "accepted entries need `format: " FORMAT "` and a mapping of `entries`");
        return NULL;
    }
    uint32_t errors_before = diags->error_count;
    yaml_check_keys(root, KEYS("format", "entries"), NULL, diags);
    AcceptedFile *file = accepted_file_new(arena, path);
    file->source = root->span.file;
    if (map->kind == YAML_MAP)
        EACH (written, map->entries)
            PUSH(arena, file->entries, read_entry(written, diags));
    if (diags->error_count > errors_before)
        return NULL;
    EACH (member, root->entries)
        if (member->value == map)
            keep_layout(arena, file, member->key, map);
    SORT(file->entries, compare_entries, NULL);
    return file;
}

AcceptedFile *accepted_file_read(Arena *arena, const char *path, Diags *diags)
{
    return read_root(arena, path, yaml_read_file(arena, path, path, diags), diags);
}

void accepted_file_put(Arena *arena, AcceptedFile *file, AcceptedEntry entry)
{
    EACH (old, file->entries) {
        if (string_equal(old->id, entry.id)) {
            entry.comments = old->comments;
            *old = entry;
            return;
        }
    }
    entry.comments = "";
    PUSH(arena, file->entries, entry);
    SORT(file->entries, compare_entries, NULL);
}

static void write_entry(Text *out, const char *indent, const AcceptedEntry *entry)
{
    Arena *arena = out->arena;
    text_add(out, entry->comments);
    if (entry->lines) {
        text_add(out, entry->lines);
        return;
    }
    Members members = {0};
    members_add_text(arena, &members, "kind", entry->kind);
    members_add_text(arena, &members, "reason", entry->reason);
    members_add_text(arena, &members, "stamp", entry->stamp);
    text_add(out, indent);
    yaml_write_flow(out, value_text(arena, entry->id));
    text_add(out, ": ");
    yaml_write_flow(out, value_object(arena, members));
    text_add_char(out, '\n');
}

bool accepted_file_write(Arena *arena, const AcceptedFile *file, Failure *failure)
{
    const char *path = file->path;
    Text text = {.arena = arena};
    text_add(&text, file->header);
    EACH (entry, file->entries)
        write_entry(&text, file->indent, entry);
    text_add(&text, file->trailer);
    Diags diags = {.arena = arena};
    const Yaml *root = yaml_read_bytes(arena, path, path, text_string(&text), text.length, &diags);
    const AcceptedFile *again = read_root(arena, path, root, &diags);
    if (!again || again->entries.count != file->entries.count)
        return fail_with(failure, "%s is laid out in a way that cannot be rewritten", path);
    if (!file->source)
        return file_create(path, text.bytes, text.length, failure);
    size_t length = 0;
    const char *bytes = file_read(arena, path, SOURCE_FILE_LIMIT, &length, failure);
    if (!bytes || length != file->source->byte_count ||
        memcmp(bytes, file->source->bytes, length) != 0)
        return fail_with(failure, "%s was edited meanwhile, and is left as it is", path);
    return file_replace(path, text.bytes, text.length, failure);
}
