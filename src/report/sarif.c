/* SARIF 2.1.0: a result for whatever blocks exit 0, and a suppressed one for what is excused. */
#include "base/json.h"
#include "base/members.h"
#include "base/version.h"
#include "report/entries.h"
#include "report/kinds.h"
#include "report/wording.h"

static const Value *object_with(Arena *arena, const char *key, const Value *value)
{
    Members members = {0};
    members_add(arena, &members, key, value);
    return value_object(arena, members);
}

static const Value *list_with(Arena *arena, const Value *value)
{
    Values items = {0};
    PUSH(arena, items, value);
    return value_list(arena, items);
}

static const Value *message_of(Arena *arena, const char *text)
{
    return object_with(arena, "text", value_text(arena, text));
}

static const char *level_of(EntryKind kind)
{
    return entry_kind_fails(kind) ? "error" : "warning";
}

static const Value *rule_document(Arena *arena, EntryKind kind)
{
    Members members = {0};
    members_add_text(arena, &members, "id", entry_kind_name(kind));
    members_add(arena, &members, "shortDescription", message_of(arena, entry_kind_meaning(kind)));
    members_add(arena, &members, "fullDescription", message_of(arena, entry_kind_meaning(kind)));
    members_add(arena, &members, "help",
                message_of(arena, "`specmut explain ID` shows the edit, the reason for its verdict "
                                  "and what to do next."));
    members_add(arena, &members, "defaultConfiguration",
                object_with(arena, "level", value_text(arena, level_of(kind))));
    return value_object(arena, members);
}

static const char *uri_of(Arena *arena, const char *file)
{
    Text uri = {.arena = arena};
    text_add(&uri, *file == '/' ? "file://" : "");
    for (const char *next = wording_path(file); *next; next++) {
        if (is_ascii_alphanumeric(*next) || strchr("/-._~", *next))
            text_add_char(&uri, *next);
        else
            text_format(&uri, "%%%02X", (unsigned char)*next);
    }
    return text_string(&uri);
}

static const Value *physical_location(Arena *arena, Location location)
{
    Members region = {0};
    members_add_count(arena, &region, "startLine", location.start.line);
    members_add_count(arena, &region, "startColumn", location.start.column);
    members_add_count(arena, &region, "endLine", location.end.line);
    members_add_count(arena, &region, "endColumn", location.end.column);
    Members members = {0};
    members_add(arena, &members, "artifactLocation",
                object_with(arena, "uri", value_text(arena, uri_of(arena, location.file))));
    members_add(arena, &members, "region", value_object(arena, region));
    return object_with(arena, "physicalLocation", value_object(arena, members));
}

static const Value *suppression(Arena *arena, const Entry *entry)
{
    Acceptance accepted = entry->mutant ? entry->mutant->accepted : entry->site->accepted;
    Members members = {0};
    members_add_text(arena, &members, "kind", "external");
    members_add_text(arena, &members, "justification",
                     accepted.kind ? arena_format(arena, "%s: %s", accepted.kind, accepted.reason)
                                   : "let pass with --allow");
    return value_object(arena, members);
}

/* In a message `[text](target)` is a link, so brackets that could form one are escaped. */
static const char *without_links(Arena *arena, const char *message)
{
    if (!strstr(message, "]("))
        return message;
    Text text = {.arena = arena};
    for (; *message; message++) {
        if (strchr("[]\\", *message))
            text_add_char(&text, '\\');
        text_add_char(&text, *message);
    }
    return text_string(&text);
}

static const Value *result_document(Arena *arena, const Entry *entry)
{
    Members members = {0};
    members_add_text(arena, &members, "ruleId", entry_kind_name(entry->kind));
    members_add_text(arena, &members, "level", entry->blocks ? level_of(entry->kind) : "note");
    members_add(arena, &members, "message",
                message_of(arena, without_links(arena, entry_message(arena, entry))));
    if (entry->location.file)
        members_add(arena, &members, "locations",
                    list_with(arena, physical_location(arena, entry->location)));
    members_add(arena, &members, "partialFingerprints",
                object_with(arena, "specmutId/v1", value_text(arena, entry->id)));
    if (entry->is_excused)
        members_add(arena, &members, "suppressions", list_with(arena, suppression(arena, entry)));
    return value_object(arena, members);
}

static const Value *run_document(Arena *arena, const AuditResult *result)
{
    Entries entries = entries_of(arena, result);
    Values results = {0}, rules = {0};
    const Entry *previous = NULL;
    EACH (entry, entries) {
        if (!entry->blocks && !entry->is_excused)
            continue;
        if (!previous || previous->kind != entry->kind)
            PUSH(arena, rules, rule_document(arena, entry->kind));
        PUSH(arena, results, result_document(arena, entry));
        previous = entry;
    }
    Members driver = {0};
    members_add_text(arena, &driver, "name", "specmut");
    members_add_text(arena, &driver, "semanticVersion", SPECMUT_VERSION);
    members_add(arena, &driver, "rules", value_list(arena, rules));
    Members members = {0};
    members_add(arena, &members, "tool", object_with(arena, "driver", value_object(arena, driver)));
    members_add_text(arena, &members, "columnKind", "unicodeCodePoints");
    members_add(arena, &members, "results", value_list(arena, results));
    return value_object(arena, members);
}

void sarif_render(Text *out, const AuditResult *result)
{
    Arena *arena = out->arena;
    Members members = {0};
    members_add_text(arena, &members, "$schema", "https://json.schemastore.org/sarif-2.1.0.json");
    members_add_text(arena, &members, "version", "2.1.0");
    members_add(arena, &members, "runs", list_with(arena, run_document(arena, result)));
    json_write(out, value_object(arena, members), JSON_AS_BUILT);
}
