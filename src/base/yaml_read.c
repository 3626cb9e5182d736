/* Builds the tree from libyaml's events. The first fault ends the file. */
#include "base/yaml.h"

#include "base/file.h"
#include "base/map.h"
#include "base/yaml_survey.h"

#include <iconv.h>
#include <stdlib.h>
#include <yaml.h>

#define MALFORMED "ESS-SPEC-012"
#define REPEATED "ESS-SPEC-006"
#define NO_BREAK_SPACE "\xc2\xa0"

enum { MOST_NODES = 10000000, MOST_TEXT = 1 << 30, FEW_KEYS = 16 };
/* A file that is still going after this many events is surveyed before more time goes into it. */
enum { MANY_EVENTS = 100000 };

/* What a node amounts to once its aliases are spelled out. */
typedef struct Weight {
    uint64_t nodes;
    uint64_t text;
    unsigned depth;
} Weight;

typedef struct Anchor {
    const Yaml *node; /* NULL until its end is read */
    Weight weight;
} Anchor;

typedef struct Reader {
    Arena *arena;
    Arena scratch;
    Diags *diags;
    SourceFile *file;
    yaml_parser_t parser;
    yaml_event_t event;
    /* libyaml counts characters; these two name one place, and follow it through the text. */
    size_t character;
    size_t offset;
    bool is_ascii;
    Map anchors;
    Weight total; /* its depth is the deepest reached within the open node */
    unsigned depth;
    size_t events;
} Reader;

static uint32_t offset_of(Reader *reader, yaml_mark_t mark)
{
    const char *text = reader->file->text;
    size_t length = reader->file->length;
    if (reader->is_ascii)
        return (uint32_t)(mark.index < length ? mark.index : length);
    for (; reader->character < mark.index && reader->offset < length; reader->character++)
        while (utf8_is_continuation(text[++reader->offset]))
            continue;
    for (; reader->character > mark.index; reader->character--)
        while (utf8_is_continuation(text[--reader->offset]))
            continue;
    return (uint32_t)reader->offset;
}

static Span span_at(const SourceFile *file, size_t offset)
{
    return (Span){file, (uint32_t)offset, (uint32_t)offset};
}

static Span event_span(Reader *reader)
{
    uint32_t start = offset_of(reader, reader->event.start_mark);
    return (Span){reader->file, start, offset_of(reader, reader->event.end_mark)};
}

static void report_syntax(Reader *reader)
{
    const yaml_parser_t *parser = &reader->parser;
    const SourceFile *file = reader->file;
    if (parser->error == YAML_MEMORY_ERROR || !parser->problem)
        out_of_memory();
    bool is_encoding = parser->error == YAML_READER_ERROR;
    size_t offset = is_encoding ? parser->problem_offset : offset_of(reader, parser->problem_mark);
    diag_error(reader->diags, span_at(file, offset), MALFORMED, "invalid YAML: %s",
               parser->problem);
    const char *pasted = strstr(file->text, ":" NO_BREAK_SPACE);
    if (offset < file->length && file->text[offset] == '\t')
        diag_hint(reader->diags, "indent with spaces, not tabs");
    else if (string_starts_with(file->text + offset, "```"))
        diag_hint(reader->diags, "remove the Markdown fence around the document");
    else if (pasted)
        diag_hint(reader->diags, "line %u has a no-break space after a colon; use a plain one",
                  source_position(file, (uint32_t)(pasted - file->text)).line);
    else if (is_encoding && !parser->problem_value)
        diag_hint(reader->diags, "UTF-16 needs a byte order mark; save the file as UTF-8");
    else if (parser->context)
        diag_hint(reader->diags, "%s that starts on line %u", parser->context,
                  source_position(file, offset_of(reader, parser->context_mark)).line);
}

static bool charge(Reader *reader, Weight weight, Span span)
{
    Weight *total = &reader->total;
    total->nodes += weight.nodes;
    total->text += weight.text;
    if (total->depth < reader->depth + weight.depth)
        total->depth = reader->depth + weight.depth;
    const char *excess =
        total->depth > YAML_DEEPEST ? "nesting is deeper than the limit of 128"
        : total->nodes > MOST_NODES ? "the file is past the limit of 10 million nodes after aliases"
        : total->text > MOST_TEXT   ? "the file is past the limit of 1 GiB of text after aliases"
                                    : NULL;
    if (excess)
        diag_error(reader->diags, span, MALFORMED, "%s", excess);
    return !excess;
}

static bool refuse_repeat(Reader *reader, const char *key, Span span, Span first)
{
    diag_error(reader->diags, span, REPEATED, "the key `%s` is repeated", key);
    diag_hint(reader->diags, "it first appears on line %u",
              source_position(reader->file, first.start).line);
    return false;
}

static bool look_ahead(Reader *reader)
{
    YamlSurvey survey = yaml_survey(reader->file, MOST_NODES);
    Span span = survey.span;
    const char *text = reader->file->text + span.start;
    switch (survey.fault) {
    case YAML_FAULT_NONE:
        return true;
    case YAML_FAULT_TOO_DEEP:
        return charge(reader, (Weight){.depth = YAML_DEEPEST + 1}, span);
    case YAML_FAULT_TOO_MANY_NODES:
        return charge(reader, (Weight){.nodes = survey.nodes}, span);
    case YAML_FAULT_REPEATED_KEY:
        return refuse_repeat(reader, arena_substring(&reader->scratch, text, span.end - span.start),
                             span, survey.earlier);
    case YAML_FAULT_CUT_SHORT:
        diag_error(reader->diags, span, MALFORMED,
                   "invalid YAML: the file ends inside what starts here");
        return false;
    }
    abort();
}

static bool advance(Reader *reader)
{
    yaml_event_delete(&reader->event);
    if (yaml_parser_parse(&reader->parser, &reader->event))
        return ++reader->events != MANY_EVENTS || look_ahead(reader);
    report_syntax(reader);
    return false;
}

static const Yaml *read_alias(Reader *reader)
{
    const char *name = (const char *)reader->event.data.alias.anchor;
    const Anchor *anchor = map_get_string(&reader->anchors, name);
    Span span = event_span(reader);
    if (!anchor || !anchor->node) {
        diag_error(reader->diags, span, MALFORMED, "the alias `*%s` %s", name,
                   anchor ? "is inside the node that it names, which makes a cycle"
                          : "has no anchor before it");
        return NULL;
    }
    if (!charge(reader, anchor->weight, span))
        return NULL;
    Yaml *node = CLONE(reader->arena, Yaml, anchor->node);
    node->alias_of = anchor->node;
    node->span = span;
    PUSH(reader->arena, reader->file->aliases, node);
    return node;
}

static bool read_scalar(Reader *reader, Yaml *node)
{
    const yaml_event_t *event = &reader->event;
    yaml_scalar_style_t style = event->data.scalar.style;
    node->length = event->data.scalar.length;
    node->text =
        arena_substring(reader->arena, (const char *)event->data.scalar.value, node->length);
    node->is_quoted = style != YAML_PLAIN_SCALAR_STYLE;
    node->kind = node->is_quoted ? YAML_TEXT : yaml_plain_kind(node->text, node->length);
    node->truth = node->kind == YAML_BOOL && (node->text[0] == 't' || node->text[0] == 'T');
    if (style == YAML_LITERAL_SCALAR_STYLE || style == YAML_FOLDED_SCALAR_STYLE)
        while (node->span.end > node->span.start &&
               strchr(" \t\r\n", reader->file->text[node->span.end - 1]))
            node->span.end--;
    return charge(reader, (Weight){.nodes = 1, .text = node->length}, node->span);
}

static const Yaml *read_node(Reader *reader);

static bool read_items(Reader *reader, Yaml *list)
{
    while (advance(reader)) {
        if (reader->event.type == YAML_SEQUENCE_END_EVENT)
            return true;
        const Yaml *item = read_node(reader);
        if (!item)
            return false;
        PUSH(reader->arena, list->items, item);
        list->span.end = item->span.end;
    }
    return false;
}

/* `index` is filled only once the mapping is too large to search. */
static const Yaml *find_key(Reader *reader, const Yaml *map, Map *index, Name name)
{
    if (map->entries.count <= FEW_KEYS) {
        EACH (entry, map->entries)
            if (entry->name == name)
                return entry->key;
        return NULL;
    }
    for (uint32_t i = index->count; i < map->entries.count; i++)
        map_put(&reader->scratch, index, map->entries.items[i].name, map->entries.items[i].key);
    return map_get(index, name);
}

static bool merge_one(Reader *reader, Yaml *map, Map *index, const Yaml *source)
{
    if (source->kind != YAML_MAP) {
        diag_error(reader->diags, source->span, MALFORMED,
                   "`<<` merges a mapping or a list of mappings, and this is %s",
                   yaml_kind_name(source->kind));
        return false;
    }
    EACH (entry, source->entries)
        if (!find_key(reader, map, index, entry->name))
            PUSH(reader->arena, map->entries, *entry);
    return true;
}

/* Written keys win, then earlier sources. The merged entries go where `<<` stood. */
static bool merge(Reader *reader, Yaml *map, Map *index, const Yaml *source, uint32_t place)
{
    uint32_t written = map->entries.count;
    if (source->kind != YAML_LIST) {
        if (!merge_one(reader, map, index, source))
            return false;
    } else {
        EACH (item, source->items)
            if (!merge_one(reader, map, index, *item))
                return false;
    }
    uint32_t merged = map->entries.count - written;
    if (merged) {
        YamlEntry *at = map->entries.items + place;
        const YamlEntry *moved =
            arena_copy(&reader->scratch, map->entries.items + written, merged * sizeof *at);
        memmove(at + merged, at, (written - place) * sizeof *at);
        memcpy(at, moved, merged * sizeof *at);
    }
    return true;
}

static bool read_entry(Reader *reader, YamlEntry *entry)
{
    const Yaml *key = read_node(reader);
    if (!key)
        return false;
    if (!key->text || strlen(key->text) != key->length) {
        diag_error(reader->diags, key->span, MALFORMED, "a key must be text, and this is %s",
                   key->text ? "text with a NUL" : yaml_kind_name(key->kind));
        return false;
    }
    *entry = (YamlEntry){name_intern_span(key->text, key->length), key,
                         advance(reader) ? read_node(reader) : NULL};
    return entry->value;
}

static bool read_entries(Reader *reader, Yaml *map)
{
    Map index = {0};
    YamlEntry entry, merging = {0};
    uint32_t merge_place = 0;
    while (advance(reader)) {
        if (reader->event.type == YAML_MAPPING_END_EVENT)
            return !merging.key || merge(reader, map, &index, merging.value, merge_place);
        if (!read_entry(reader, &entry))
            return false;
        map->span.end = entry.value->span.end;
        bool merges = !entry.key->is_quoted && string_equal(entry.name, "<<");
        const Yaml *first = merges ? merging.key : find_key(reader, map, &index, entry.name);
        if (first)
            return refuse_repeat(reader, entry.name, entry.key->span, first->span);
        if (merges) {
            merging = entry;
            map->has_merge = true;
            merge_place = map->entries.count;
        } else {
            PUSH(reader->arena, map->entries, entry);
        }
    }
    return false;
}

/* Only a bracket marks an end: any other collection's end event lies at the next token. */
static bool read_collection(Reader *reader, Yaml *node)
{
    const yaml_event_t *event = &reader->event;
    bool is_list = event->type == YAML_SEQUENCE_START_EVENT;
    node->kind = is_list ? YAML_LIST : YAML_MAP;
    node->is_flow = is_list ? event->data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE
                            : event->data.mapping_start.style == YAML_FLOW_MAPPING_STYLE;
    if (!charge(reader, (Weight){.nodes = 1, .depth = 1}, node->span))
        return false;
    reader->depth++;
    if (!(is_list ? read_items(reader, node) : read_entries(reader, node)))
        return false;
    reader->depth--;
    if (node->is_flow && (is_list || reader->file->text[node->span.start] == '{'))
        node->span.end = offset_of(reader, event->end_mark);
    return true;
}

typedef struct Properties {
    const char *anchor;
    const char *tag;
} Properties;

static Properties properties_of(const yaml_event_t *event)
{
    if (event->type == YAML_SCALAR_EVENT)
        return (Properties){(char *)event->data.scalar.anchor, (char *)event->data.scalar.tag};
    if (event->type == YAML_SEQUENCE_START_EVENT)
        return (Properties){(char *)event->data.sequence_start.anchor,
                            (char *)event->data.sequence_start.tag};
    return (Properties){(char *)event->data.mapping_start.anchor,
                        (char *)event->data.mapping_start.tag};
}

/* Moves the span's start past an anchor or tag, and the blanks and comments that follow it. */
static void skip_property(Span *span)
{
    const char *text = span->file->text;
    size_t at = span->start + strcspn(text + span->start, " \t\r\n");
    for (at += strspn(text + at, " \t\r\n"); text[at] == '#'; at += strspn(text + at, " \t\r\n"))
        at += strcspn(text + at, "\r\n");
    span->start = at < span->end ? (uint32_t)at : span->end;
}

/* A standard tag is accepted where it leaves no doubt. */
static bool apply_tag(Reader *reader, Yaml *node, const char *tag, Span span)
{
    static const struct {
        const char *tag;
        YamlKind kind;
    } standard[] = {
        {YAML_NULL_TAG, YAML_NULL},    {YAML_BOOL_TAG, YAML_BOOL}, {YAML_INT_TAG, YAML_NUMBER},
        {YAML_FLOAT_TAG, YAML_NUMBER}, {YAML_SEQ_TAG, YAML_LIST},  {YAML_MAP_TAG, YAML_MAP},
    };
    if (node->text && string_equal(tag, YAML_STR_TAG)) {
        node->kind = YAML_TEXT;
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(standard); i++)
        if (node->kind == standard[i].kind && string_equal(tag, standard[i].tag))
            return true;
    diag_error(reader->diags, span, MALFORMED, "the YAML tag `%s` is not supported here", tag);
    diag_hint(reader->diags, "quote text that starts with `!`");
    return false;
}

static const Yaml *read_node(Reader *reader)
{
    if (reader->event.type == YAML_ALIAS_EVENT)
        return read_alias(reader);
    Properties properties = properties_of(&reader->event);
    const char *tag = properties.tag ? arena_string(&reader->scratch, properties.tag) : NULL;
    Anchor *anchor = properties.anchor ? NEW(&reader->scratch, Anchor) : NULL;
    Yaml *node = NEW(reader->arena, Yaml);
    Span whole = node->span = event_span(reader);
    if (tag)
        skip_property(&node->span);
    if (anchor) {
        skip_property(&node->span);
        map_put_string(&reader->scratch, &reader->anchors, properties.anchor, anchor);
    }
    Weight before = reader->total;
    reader->total.depth = reader->depth;
    bool is_scalar = reader->event.type == YAML_SCALAR_EVENT;
    if (!(is_scalar ? read_scalar(reader, node) : read_collection(reader, node)) ||
        (tag && !apply_tag(reader, node, tag, whole)))
        return NULL;
    Weight after = reader->total;
    if (anchor)
        *anchor = (Anchor){
            node,
            {after.nodes - before.nodes, after.text - before.text, after.depth - reader->depth}};
    if (after.depth < before.depth)
        reader->total.depth = before.depth;
    return node;
}

static bool is_blank(const Yaml *node)
{
    return node->kind == YAML_NULL && !node->length;
}

/* A stray `---` with nothing under it is no document. */
static const Yaml *read_stream(Reader *reader)
{
    Yaml nothing = {.kind = YAML_NULL, .span = span_at(reader->file, 0), .text = ""};
    const Yaml *root = CLONE(reader->arena, Yaml, &nothing);
    if (!advance(reader))
        return NULL;
    while (advance(reader)) {
        if (reader->event.type == YAML_STREAM_END_EVENT)
            return root;
        Span start = event_span(reader);
        const Yaml *node = advance(reader) ? read_node(reader) : NULL;
        if (!node || !advance(reader))
            return NULL;
        if (is_blank(node))
            continue;
        if (!is_blank(root)) {
            diag_error(reader->diags, start, MALFORMED, "a second YAML document starts here");
            diag_hint(reader->diags, "give each document a file of its own");
            return NULL;
        }
        root = node;
    }
    return NULL;
}

/* Spans index UTF-8, so we need the text that libyaml would have decoded for itself. On a fault
 * the text ends where the fault is. */
static bool decode_utf16(Arena *arena, SourceFile *file)
{
    char *input = (char *)file->bytes;
    size_t input_left = file->byte_count, room = file->byte_count / 2 * 3;
    char *text = arena_reserve(arena, room + 1), *output = text;
    iconv_t decoder = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)decoder != -1) {
        iconv(decoder, &input, &input_left, &output, &room);
        iconv_close(decoder);
    }
    *output = '\0';
    file->text = text;
    file->length = (size_t)(output - text);
    return !input_left;
}

static const Yaml *read_source(Arena *arena, SourceFile file, Diags *diags)
{
    SourceFile *source = CLONE(arena, SourceFile, &file);
    source->path = arena_string(arena, file.path);
    source->relative = file.relative ? arena_string(arena, file.relative) : source->path;
    source->text = file.bytes;
    source->length = file.byte_count;
    bool is_utf16 =
        string_starts_with(file.bytes, "\xff\xfe") || string_starts_with(file.bytes, "\xfe\xff");
    bool is_decoded = !is_utf16 || decode_utf16(arena, source);
    source_index_lines(arena, source);
    size_t valid = utf8_check(source->text, source->length);
    if (!is_decoded || valid < source->length) {
        diag_error(diags, span_at(source, valid), MALFORMED, "the file is not valid %s",
                   is_utf16 ? "UTF-16" : "UTF-8");
        diag_hint(diags, "save it as UTF-8");
        return NULL;
    }
    Reader reader = {.arena = arena,
                     .diags = diags,
                     .file = source,
                     .offset = utf8_bom_length(source->text, source->length),
                     .is_ascii = utf8_count(source->text, source->length) == source->length};
    if (!yaml_parser_initialize(&reader.parser))
        out_of_memory();
    yaml_parser_set_input_string(&reader.parser, (const unsigned char *)source->text,
                                 source->length);
    out_of_memory_names(source->path);
    source->root = read_stream(&reader);
    out_of_memory_names(NULL);
    yaml_event_delete(&reader.event);
    yaml_parser_delete(&reader.parser);
    arena_free(&reader.scratch);
    return source->root;
}

const Yaml *yaml_read_bytes(Arena *arena, const char *path, const char *relative, const char *bytes,
                            size_t length, Diags *diags)
{
    if (length > SOURCE_FILE_LIMIT) {
        diag_error(diags, (Span){0}, MALFORMED, "%s is larger than the limit of %zu MiB", path,
                   SOURCE_FILE_LIMIT >> 20);
        return NULL;
    }
    SourceFile file = {.path = path, .relative = relative, .byte_count = length};
    file.bytes = arena_substring(arena, bytes, length);
    return read_source(arena, file, diags);
}

const Yaml *yaml_read_file(Arena *arena, const char *path, const char *relative, Diags *diags)
{
    Failure failure = {.arena = arena};
    SourceFile file = {.path = path, .relative = relative};
    file.bytes = file_read(arena, path, SOURCE_FILE_LIMIT, &file.byte_count, &failure);
    if (file.bytes)
        return read_source(arena, file, diags);
    diag_error(diags, (Span){0}, MALFORMED, "%s", failure.message);
    return NULL;
}
