#include "mutate/splice.h"

#include "mutate/draft.h"

#include <string.h>

enum { INDENT = 2 };

typedef struct Splicer {
    Arena *arena;
    const SourceFile *file;
    const char *text;
    SourceEdits edits;
    LIST(Span) changed; /* the nodes that no longer read as they did */
} Splicer;

static void add_edit(Splicer *splicer, uint32_t start, uint32_t end, const char *text)
{
    PUSH(splicer->arena, splicer->edits, (SourceEdit){{splicer->file, start, end}, text});
}

static const char *flow(Splicer *splicer, const Yaml *node)
{
    Text text = {.arena = splicer->arena};
    draft_write_flow(&text, node);
    return text_string(&text);
}

static const char *written(Splicer *splicer, uint32_t start, uint32_t end)
{
    return arena_substring(splicer->arena, splicer->text + start, end - start);
}

static uint32_t line_start(const Splicer *splicer, uint32_t offset)
{
    while (offset && splicer->text[offset - 1] != '\n' && splicer->text[offset - 1] != '\r')
        offset--;
    return offset;
}

static uint32_t line_end(const Splicer *splicer, uint32_t offset)
{
    return offset + (uint32_t)strcspn(splicer->text + offset, "\r\n");
}

static int column(const Splicer *splicer, uint32_t offset)
{
    return (int)source_position(splicer->file, offset).column - 1;
}

/* What ends the line of `offset`; on a last line without one, what ends the first. */
static const char *line_break(const Splicer *splicer, uint32_t offset)
{
    const char *end = splicer->text + line_end(splicer, offset);
    if (!*end)
        end = splicer->text + line_end(splicer, 0);
    return *end != '\r' ? "\n" : end[1] == '\n' ? "\r\n" : "\r";
}

static bool is_block(const Yaml *node)
{
    return (node->kind == YAML_LIST || node->kind == YAML_MAP) && !node->is_flow && !node->alias_of;
}

/* As in `[key: value]`. */
static bool is_bare_pair(const Splicer *splicer, const Yaml *node)
{
    return node->kind == YAML_MAP && node->is_flow && !node->alias_of &&
           splicer->text[node->span.start] != '{';
}

/* A block list may stand in its key's own column, and nothing else may. */
static int missing_indent(const Splicer *splicer, const Yaml *old, const Yaml *key)
{
    bool is_level = key && is_block(old) &&
                    column(splicer, old->span.start) <= column(splicer, key->span.start);
    return is_level ? INDENT : 0;
}

static const char *quoted_like(Splicer *splicer, const Yaml *old, const Yaml *new)
{
    char quote = splicer->text[old->span.start];
    if (new->kind != YAML_TEXT || (quote != '"' && quote != '\''))
        return flow(splicer, new);
    for (size_t i = 0; i < new->length; i++)
        if (new->text[i] < ' ' || new->text[i] > '~' || strchr("'\"\\", new->text[i]))
            return flow(splicer, new);
    return arena_format(splicer->arena, "%c%s%c", quote, new->text, quote);
}

static void replace(Splicer *splicer, const Yaml *old, const Yaml *new, const Yaml *key)
{
    int padding = old->span.start == old->span.end ? 1 : missing_indent(splicer, old, key);
    add_edit(splicer, old->span.start, old->span.end,
             arena_format(splicer->arena, "%*s%s", padding, "", quoted_like(splicer, old, new)));
}

/* Puts a collection below a new key, keeping its layout and comments. */
static void wrap(Splicer *splicer, const Yaml *old, const char *wrapper, const Yaml *key)
{
    Span span = old->span;
    Text text = {.arena = splicer->arena};
    if (!is_block(old)) {
        text_format(&text, "{%s: %s}", wrapper, written(splicer, span.start, span.end));
        add_edit(splicer, span.start, span.end, text_string(&text));
        return;
    }
    int padding = missing_indent(splicer, old, key);
    text_format(&text, "%*s%s:%s%*s", padding, "", wrapper, line_break(splicer, span.start),
                column(splicer, span.start) + padding + INDENT, "");
    for (const char *at = splicer->text + span.start; at < splicer->text + span.end; at++) {
        text_add_char(&text, *at);
        if (strchr("\r\n", *at) && !strchr("\r\n", at[1]))
            text_format(&text, "%*s", padding + INDENT, "");
    }
    add_edit(splicer, span.start, span.end, text_string(&text));
}

/* Takes a mapping's only key away, leaving its value as it was written. */
static void unwrap(Splicer *splicer, const Yaml *old, const Yaml *inner)
{
    int surplus = column(splicer, inner->span.start) - column(splicer, old->span.start);
    Text text = {.arena = splicer->arena};
    for (const char *at = splicer->text + inner->span.start; at < splicer->text + inner->span.end;
         at++) {
        text_add_char(&text, *at);
        if (is_block(inner) && strchr("\r\n", *at))
            for (int i = 0; i < surplus && at[1] == ' '; i++)
                at++;
    }
    add_edit(splicer, old->span.start, old->span.end, text_string(&text));
}

static bool wraps(const Yaml *outer, const Yaml *inner)
{
    return outer->kind == YAML_MAP && outer->entries.count == 1 &&
           outer->entries.items[0].value == inner && !inner->text;
}

static uint32_t element_count(const Yaml *node)
{
    return node->kind == YAML_MAP ? node->entries.count : node->items.count;
}

/* An entry's key, or an item: the node whose span tells which element it is. */
static const Yaml *element(const Yaml *node, uint32_t index)
{
    return node->kind == YAML_MAP ? node->entries.items[index].key : node->items.items[index];
}

static uint32_t element_end(const Yaml *node, uint32_t index)
{
    return (node->kind == YAML_MAP ? node->entries.items[index].value : node->items.items[index])
        ->span.end;
}

/* With its dash, anchor and tag. */
static uint32_t element_start(const Splicer *splicer, const Yaml *node, uint32_t index)
{
    uint32_t at = index ? element_end(node, index - 1) : node->span.start + node->is_flow;
    for (;;) {
        at += (uint32_t)strspn(splicer->text + at, " \t\r\n,");
        if (splicer->text[at] != '#')
            return at;
        at = line_end(splicer, at);
    }
}

static bool is_copy(const Yaml *old, const Yaml *new)
{
    return new->span.file &&new->span.start == old->span.start &&new->span.end == old->span.end;
}

static bool starts_its_line(const Splicer *splicer, uint32_t offset)
{
    uint32_t start = line_start(splicer, offset);
    return start + strspn(splicer->text + start, " ") == offset;
}

/* A comment after it stays. */
static void remove_lines(Splicer *splicer, uint32_t start, uint32_t end)
{
    end += (uint32_t)strspn(splicer->text + end, " \t");
    if (splicer->text[end] != '#') {
        start = line_start(splicer, start);
        end += splicer->text[end] ? (uint32_t)strlen(line_break(splicer, end)) : 0;
    }
    add_edit(splicer, start, end, "");
}

/* `first` and `last` are the first and the last element that stay. */
static void remove_element(Splicer *splicer, const Yaml *old, uint32_t index, uint32_t first,
                           uint32_t last)
{
    uint32_t start = element_start(splicer, old, index);
    if (is_block(old) && (index > first || starts_its_line(splicer, old->span.start)))
        remove_lines(splicer, start, element_end(old, index));
    else if (index < last)
        add_edit(splicer, start, element_start(splicer, old, index + 1), "");
    else
        add_edit(splicer, element_end(old, index - 1), element_end(old, index), "");
}

static const char *element_text(Splicer *splicer, const Yaml *old, const Yaml *new, uint32_t index)
{
    const char *text = flow(splicer, element(new, index));
    if (new->kind == YAML_MAP)
        return arena_format(splicer->arena, "%s: %s", text,
                            flow(splicer, new->entries.items[index].value));
    return is_block(old) ? arena_format(splicer->arena, "- %s", text) : text;
}

static const char *separator(Splicer *splicer, const Yaml *old)
{
    if (!is_block(old))
        return ", ";
    return arena_format(splicer->arena, "%s%*s", line_break(splicer, old->span.start),
                        column(splicer, old->span.start), "");
}

static void insert_after(Splicer *splicer, const Yaml *old, uint32_t index, const char *text)
{
    uint32_t at = element_end(old, index);
    at = is_block(old) ? line_end(splicer, at) : at;
    add_edit(splicer, at, at, arena_format(splicer->arena, "%s%s", separator(splicer, old), text));
}

static void insert_first(Splicer *splicer, const Yaml *old, const char *text)
{
    uint32_t at = element_start(splicer, old, 0);
    add_edit(splicer, at, at, arena_format(splicer->arena, "%s%s", text, separator(splicer, old)));
}

static bool is_within(Span inner, Span outer)
{
    return inner.start >= outer.start && inner.end <= outer.end;
}

static void splice(Splicer *splicer, const Yaml *old, const Yaml *new, const Yaml *key);

static void splice_element(Splicer *splicer, const Yaml *old, uint32_t from, const Yaml *new,
                           uint32_t to)
{
    if (old->kind == YAML_LIST) {
        splice(splicer, old->items.items[from], new->items.items[to], NULL);
        return;
    }
    const YamlEntry *before = &old->entries.items[from];
    const YamlEntry *after = &new->entries.items[to];
    if (before->value != after->value && !is_within(before->key->span, old->span)) {
        /* It came by a merge key, and a written key wins over that. */
        insert_first(splicer, old, element_text(splicer, old, new, to));
        return;
    }
    splice(splicer, before->key, after->key, NULL);
    splice(splicer, before->value, after->value, before->key);
}

/* Per old element, its index among the new ones, or -1 if it was removed. A draft removes or
 * replaces elements and adds at the end, so the rest of the new ones were added. */
static int64_t *match_elements(Arena *arena, const Yaml *old, const Yaml *new, uint32_t *matched)
{
    uint32_t count = element_count(old);
    bool keeps_places = old->kind == YAML_LIST && element_count(new) >= count;
    int64_t *places = NEW_ARRAY(arena, int64_t, count);
    *matched = 0;
    for (uint32_t i = 0; i < count; i++) {
        bool stays = *matched < element_count(new) &&
                     (keeps_places || is_copy(element(old, i), element(new, *matched)));
        places[i] = stays ? (int64_t)(*matched)++ : -1;
    }
    return places;
}

static bool renames_a_key(const Yaml *old, const Yaml *new)
{
    for (uint32_t i = 0; i < old->entries.count; i++)
        if (element(old, i) != element(new, i))
            return true;
    return false;
}

/* False if the collection has to be written anew. */
static bool splice_elements(Splicer *splicer, const Yaml *old, const Yaml *new)
{
    uint32_t count = element_count(old);
    uint32_t matched;
    const int64_t *places = match_elements(splicer->arena, old, new, &matched);
    /* Taking a key away could uncover a merged one. */
    if (!matched || (old->has_merge && (matched < count || renames_a_key(old, new))))
        return false;
    uint32_t first = 0;
    uint32_t last = count - 1;
    while (places[first] < 0)
        first++;
    while (places[last] < 0)
        last--;
    for (uint32_t i = 0; i < count; i++) {
        if (places[i] < 0)
            remove_element(splicer, old, i, first, last);
        else
            splice_element(splicer, old, i, new, (uint32_t)places[i]);
    }
    for (uint32_t i = matched; i < element_count(new); i++) {
        const char *text = element_text(splicer, old, new, i);
        if (old->has_merge)
            insert_first(splicer, old, text);
        else
            insert_after(splicer, old, last, text);
    }
    return true;
}

static Span item_span(const Splicer *splicer, const Yaml *list, uint32_t index)
{
    uint32_t end = element_end(list, index);
    return (Span){splicer->file, element_start(splicer, list, index),
                  is_block(list) ? line_end(splicer, end) : end};
}

static bool has_anchor_in_use(const Splicer *splicer, Span span)
{
    EACH (alias, splicer->file->aliases)
        if (is_within((*alias)->alias_of->span, span))
            return true;
    return false;
}

/* If two items changed places, moves their text, comments and all. Not if that could take an alias
 * ahead of its anchor. */
static bool exchange_items(Splicer *splicer, const Yaml *old, const Yaml *new)
{
    if (old->kind != YAML_LIST || old->items.count != new->items.count)
        return false;
    uint32_t first = 0;
    uint32_t last = old->items.count - 1;
    while (first < last && element(old, first) == element(new, first))
        first++;
    while (first < last && element(old, last) == element(new, last))
        last--;
    if (first == last || element(old, first) != element(new, last))
        return false;
    Span above = item_span(splicer, old, first);
    Span below = item_span(splicer, old, last);
    if (has_anchor_in_use(splicer, (Span){splicer->file, above.start, below.end}))
        return false;
    add_edit(splicer, above.start, above.end, written(splicer, below.start, below.end));
    add_edit(splicer, below.start, below.end, written(splicer, above.start, above.end));
    return true;
}

/* `key` is the one that `old` is the value of, if any. */
static void splice(Splicer *splicer, const Yaml *old, const Yaml *new, const Yaml *key)
{
    if (old == new)
        return;
    PUSH(splicer->arena, splicer->changed, old->span);
    bool has_layout =
        (old->kind == YAML_LIST || old->kind == YAML_MAP) && !is_bare_pair(splicer, old);
    bool is_written_here = has_layout && !old->alias_of;
    bool is_same_node = is_written_here && new->kind == old->kind &&is_copy(old, new);
    if (has_layout && wraps(new, old))
        wrap(splicer, old, new->entries.items[0].name, key);
    else if (is_written_here && !old->has_merge && wraps(old, new))
        unwrap(splicer, old, new);
    else if (!is_same_node ||
             !(exchange_items(splicer, old, new) || splice_elements(splicer, old, new)))
        replace(splicer, old, new, key);
}

static bool must_be_spelled_out(const Splicer *splicer, SourceEdits edits, const Yaml *alias)
{
    Span anchored = alias->alias_of->span;
    bool is_affected = false;
    EACH (edit, edits) {
        if (is_within(alias->span, edit->span))
            return false;
        is_affected |= is_within(anchored, edit->span);
    }
    EACH (span, splicer->changed)
        is_affected |= is_within(*span, anchored);
    return is_affected;
}

static int compare_edits(const void *left, const void *right, void *context)
{
    (void)context;
    const Span *first = &((const SourceEdit *)left)->span;
    const Span *second = &((const SourceEdit *)right)->span;
    if (first->start != second->start)
        return first->start < second->start ? -1 : 1;
    return (first->end > second->end) - (first->end < second->end);
}

void splice_file(Arena *arena, const SourceFile *file, const Yaml *root, SourceEdits *edits)
{
    if (root == file->root)
        return;
    Splicer splicer = {.arena = arena, .file = file, .text = file->text};
    splice(&splicer, file->root, root, NULL);
    SourceEdits direct = splicer.edits;
    EACH (alias, file->aliases)
        if (must_be_spelled_out(&splicer, direct, *alias))
            add_edit(&splicer, (*alias)->span.start, (*alias)->span.end, flow(&splicer, *alias));
    SORT(splicer.edits, compare_edits, NULL);
    EACH (edit, splicer.edits)
        PUSH(arena, *edits, *edit);
}
