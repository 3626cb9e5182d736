/* One offline page: the files of page/, and the audit as the JSON that page/types.d.ts describes.
 */
#include "audit/detail.h"
#include "base/json.h"
#include "base/map.h"
#include "base/members.h"
#include "report/entries.h"
#include "report/kinds.h"
#include "report/wording.h"

/* Made from page/ by .make/embed_page.sh. */
extern const unsigned char REPORT_PAGE[];

#define DATA_PLACE "{{audit}}"

enum { ITEMS_IN_A_NOTE = 25 };

/* Scenario ids and labels recur in thousands of notes, so each text is written once. */
typedef struct Phrasebook {
    Arena *arena;
    Map numbers;
    Strings phrases;
} Phrasebook;

static const Value *phrase(Phrasebook *book, const char *text)
{
    const Value *number = map_get_string(&book->numbers, text);
    if (number)
        return number;
    number = value_integer(book->arena, book->phrases.count);
    map_put_string(book->arena, &book->numbers, text, number);
    PUSH(book->arena, book->phrases, text);
    return number;
}

static const Value *note_document(Phrasebook *book, const Note *note)
{
    Arena *arena = book->arena;
    Values parts = {0};
    PUSH(arena, parts, phrase(book, note->label));
    PUSH(arena, parts, phrase(book, note->text ? note->text : ""));
    PUSH(arena, parts, value_integer(arena, note->is_sequence));
    PUSH(arena, parts, value_integer(arena, note->items.count));
    for (uint32_t i = 0; i < note_shown_count(note, ITEMS_IN_A_NOTE); i++)
        PUSH(arena, parts, phrase(book, note->items.items[i]));
    return value_list(arena, parts);
}

static Values place_parts(Phrasebook *book, Location location)
{
    Values parts = {0};
    if (!location.file)
        return parts;
    PUSH(book->arena, parts, phrase(book, location.file));
    const uint32_t numbers[] = {location.start.line, location.start.column, location.end.line,
                                location.end.column};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        PUSH(book->arena, parts, value_integer(book->arena, numbers[i]));
    return parts;
}

static void add_edits(Phrasebook *book, Members *members, const MutantResult *mutant)
{
    Values edits = {0};
    EACH (replacement, mutant->replacements) {
        Values parts = place_parts(book, replacement->location);
        if (!parts.count)
            continue;
        PUSH(book->arena, parts, phrase(book, replacement->text));
        PUSH(book->arena, edits, value_list(book->arena, parts));
    }
    members_add_items(book->arena, members, "edits", edits);
}

static const Value *entry_document(Phrasebook *book, const Entry *entry)
{
    Arena *arena = book->arena;
    Notes notes = entry_notes(arena, entry);
    Values documents = {0};
    EACH (note, notes)
        PUSH(arena, documents, note_document(book, note));
    Members members = {0};
    members_add_text(arena, &members, "kind", entry_kind_name(entry->kind));
    members_add_text(arena, &members, "id", entry->id);
    members_add_text(arena, &members, "text", entry->text);
    members_add_text(arena, &members, "class", entry->class);
    members_add_text(arena, &members, "domain", entry->domain);
    members_add_items(arena, &members, "place", place_parts(book, entry->location));
    members_add_flag(arena, &members, "blocks", entry->blocks);
    members_add_flag(arena, &members, "excused", entry->is_excused);
    members_add_items(arena, &members, "notes", documents);
    if (entry->mutant) {
        members_add_text(arena, &members, "transition", entry->mutant->transition);
        add_edits(book, &members, entry->mutant);
    }
    return value_object(arena, members);
}

static Values kind_documents(Arena *arena)
{
    Values kinds = {0};
    for (EntryKind kind = 0; kind < ENTRY_KIND_COUNT; kind++) {
        Members members = {0};
        members_add_text(arena, &members, "name", entry_kind_name(kind));
        members_add_text(arena, &members, "meaning", entry_kind_meaning(kind));
        PUSH(arena, kinds, value_object(arena, members));
    }
    return kinds;
}

static const Value *page_document(Arena *arena, const AuditResult *result)
{
    Phrasebook book = {.arena = arena};
    Entries entries = entries_of(arena, result);
    Values documents = {0};
    EACH (entry, entries)
        PUSH(arena, documents, entry_document(&book, entry));
    Text subject = {.arena = arena};
    wording_subject(&subject, result);
    AuditResult frame = *result;
    frame.mutants.count = frame.unavailable.count = frame.unmutated.count = 0;
    Members members = {0};
    members_add(arena, &members, "detail", detail_document(arena, &frame));
    members_add_text(arena, &members, "subject", text_string(&subject));
    members_add_text(arena, &members, "standing", wording_standing(arena, result));
    members_add(arena, &members, "conditions",
                value_strings(arena, wording_conditions(arena, result)));
    members_add_items(arena, &members, "kinds", kind_documents(arena));
    members_add(arena, &members, "entries", value_list(arena, documents));
    members_add(arena, &members, "phrases", value_strings(arena, book.phrases));
    return value_object(arena, members);
}

void html_render(Text *out, const AuditResult *result)
{
    const char *page = (const char *)REPORT_PAGE;
    const char *place = strstr(page, DATA_PLACE);
    text_add_bytes(out, page, (size_t)(place - page));
    json_write_inert(out, page_document(out->arena, result));
    text_add(out, place + strlen(DATA_PLACE));
}
