/* The format of `mutation-testing-report-schema`, version 2. */
#include "base/json.h"
#include "base/map.h"
#include "base/members.h"
#include "base/version.h"
#include "report/entries.h"
#include "report/kinds.h"
#include "report/wording.h"

typedef struct ReportedFile {
    SourceFile source; /* empty if the audit holds no copy */
    Values mutants;
} ReportedFile;

typedef struct Builder {
    Arena *arena;
    Map files_by_path;
    LIST(ReportedFile *) files;
    Map known_tests;
    Strings tests;
} Builder;

static ReportedFile *file_named(Builder *builder, const char *path, const char *text)
{
    ReportedFile *file = map_get_string(&builder->files_by_path, path);
    if (file)
        return file;
    file = NEW(builder->arena, ReportedFile);
    file->source = (SourceFile){path, .text = text, .length = strlen(text)};
    source_index_lines(builder->arena, &file->source);
    map_put_string(builder->arena, &builder->files_by_path, path, file);
    PUSH(builder->arena, builder->files, file);
    return file;
}

/* A position in bytes, and in the UTF-16 columns that the format's viewers count. */
typedef struct Spot {
    size_t offset;
    Position position;
} Spot;

static Spot spot_at(const SourceFile *source, Position position)
{
    if (position.line - 1 >= source->line_starts.count)
        return (Spot){source->length, position};
    Spot spot = {source->line_starts.items[position.line - 1], position};
    if (!source->continuations.count) {
        size_t offset = spot.offset + position.column - (position.column > 0);
        return (Spot){offset < source->length ? offset : source->length, position};
    }
    for (uint32_t column = 1; column < position.column && spot.offset < source->length; column++) {
        size_t width = utf8_width(source->text + spot.offset, source->length - spot.offset);
        spot.offset += width ? width : 1;
        spot.position.column += width == 4;
    }
    return spot;
}

static const Value *position_document(Arena *arena, Position position)
{
    Members members = {0};
    members_add_count(arena, &members, "line", position.line);
    members_add_count(arena, &members, "column", position.column);
    return value_object(arena, members);
}

/* The format has one replacement for a mutant, so several become one that spans them all. NULL if
 * they cannot, as when they lie in two files. */
static const char *joined_replacement(Arena *arena, const SourceFile *source,
                                      const MutantResult *mutant, Location *location)
{
    Text text = {.arena = arena};
    size_t copied = 0;
    EACH (edit, mutant->replacements) {
        size_t start = spot_at(source, edit->location.start).offset;
        if (!string_equal(edit->location.file, source->path) || start < copied)
            return NULL;
        if (edit != mutant->replacements.items)
            text_add_bytes(&text, source->text + copied, start - copied);
        text_add(&text, edit->text);
        copied = spot_at(source, edit->location.end).offset;
    }
    if (!mutant->replacements.count)
        return NULL;
    location->start = mutant->replacements.items->location.start;
    location->end = mutant->replacements.items[mutant->replacements.count - 1].location.end;
    return text_string(&text);
}

static void add_edit(Arena *arena, Members *members, const SourceFile *source,
                     const MutantResult *mutant)
{
    Location location = mutant->location.file ? mutant->location : (Location){NULL, {1, 1}, {1, 1}};
    members_add_text(arena, members, "replacement",
                     joined_replacement(arena, source, mutant, &location));
    Members span = {0};
    members_add(arena, &span, "start",
                position_document(arena, spot_at(source, location.start).position));
    members_add(arena, &span, "end",
                position_document(arena, spot_at(source, location.end).position));
    members_add(arena, members, "location", value_object(arena, span));
}

/* Never `Timeout`, which the format's viewers count as a kill. */
static const char *status_of(const Entry *entry)
{
    static const char *const STATUSES[ENTRY_KIND_COUNT] = {
        [ENTRY_KILLED] = "Killed",          [ENTRY_SURVIVED] = "Survived",
        [ENTRY_UNWITNESSED] = "NoCoverage", [ENTRY_STILLBORN] = "CompileError",
        [ENTRY_EQUIVALENT] = "Ignored",     [ENTRY_INCONCLUSIVE] = "RuntimeError",
    };
    return entry->mutant->accepted.kind ? "Ignored" : STATUSES[entry->kind];
}

static void add_mutant(Builder *builder, const Entry *entry)
{
    Arena *arena = builder->arena;
    const MutantResult *mutant = entry->mutant;
    ReportedFile *file =
        file_named(builder, entry->location.file ? entry->location.file : "(no file)", "");
    Members members = {0};
    members_add_text(arena, &members, "id", entry->id);
    members_add_text(arena, &members, "mutatorName", entry->class);
    members_add_text(arena, &members, "description", entry->text);
    members_add_text(arena, &members, "status", status_of(entry));
    if (mutant->verdict != VERDICT_KILLED)
        members_add_text(arena, &members, "statusReason", entry_message(arena, entry));
    members_add_strings(arena, &members, "killedBy", mutant->killers);
    add_edit(arena, &members, &file->source, mutant);
    PUSH(arena, file->mutants, value_object(arena, members));
    EACH (killer, mutant->killers) {
        if (map_get_string(&builder->known_tests, *killer))
            continue;
        map_put_string(arena, &builder->known_tests, *killer, *killer);
        PUSH(arena, builder->tests, *killer);
    }
}

static const Value *files_document(const Builder *builder)
{
    Arena *arena = builder->arena;
    Members files = {0};
    EACH (file, builder->files) {
        if (!(*file)->mutants.count)
            continue;
        Members members = {0};
        members_add_text(arena, &members, "language", "yaml");
        members_add_text(arena, &members, "source", (*file)->source.text);
        members_add_items(arena, &members, "mutants", (*file)->mutants);
        members_add(arena, &files, wording_path((*file)->source.path),
                    value_object(arena, members));
    }
    return value_object(arena, files);
}

/* `killedBy` refers to these. */
static const Value *test_files_document(Builder *builder)
{
    Arena *arena = builder->arena;
    strings_sort(&builder->tests);
    Values tests = {0};
    EACH (id, builder->tests) {
        Members test = {0};
        members_add_text(arena, &test, "id", *id);
        members_add_text(arena, &test, "name", *id);
        PUSH(arena, tests, value_object(arena, test));
    }
    Members suite = {0}, files = {0};
    members_add(arena, &suite, "tests", value_list(arena, tests));
    members_add(arena, &files, "scenarios", value_object(arena, suite));
    return value_object(arena, files);
}

void stryker_render(Text *out, const AuditResult *result)
{
    Arena *arena = out->arena;
    Builder builder = {.arena = arena};
    EACH (source, result->sources)
        file_named(&builder, source->file, source->text);
    Entries entries = entries_of(arena, result);
    EACH (entry, entries)
        if (entry->mutant && entry->kind != ENTRY_OUT_OF_SCOPE)
            add_mutant(&builder, entry);
    Members thresholds = {0}, framework = {0}, members = {0};
    members_add_count(arena, &thresholds, "high", 100);
    members_add_count(arena, &thresholds, "low", 80);
    members_add_text(arena, &framework, "name", "specmut");
    members_add_text(arena, &framework, "version", SPECMUT_VERSION);
    members_add_text(arena, &members, "schemaVersion", "2");
    members_add(arena, &members, "thresholds", value_object(arena, thresholds));
    members_add(arena, &members, "framework", value_object(arena, framework));
    members_add(arena, &members, "files", files_document(&builder));
    members_add(arena, &members, "testFiles", test_files_document(&builder));
    json_write_inert(out, value_object(arena, members));
    text_add_char(out, '\n');
}
