/* Every node but the root fills a place that an indicator makes: `-` or a flow list's entry makes
 * one, and a key or a flow mapping's entry two. So this finds the indicators, stepping over
 * comments and scalars as libyaml's scanner does. A function that returns false ends the survey:
 * at a fault, or at something that is left to libyaml. */
#include "base/yaml_survey.h"

#include "base/hash.h"
#include "base/yaml.h"
#include "base/yaml_anchors.h"

enum { NO_COLUMN = -1 };

/* Keys that are spelled alike are equal. */
typedef struct Spelling {
    uint32_t start;
    uint32_t length;
} Spelling;

typedef struct Collection {
    const char *bracket; /* NULL in block style */
    ptrdiff_t column;    /* in block style */
    uint32_t first_key;
} Collection;

typedef struct Surveyor {
    YamlSurvey result;
    const SourceFile *file;
    Arena scratch;
    const char *at;
    const char *line;
    Collection open[YAML_DEEPEST + 1]; /* the first stands for the document */
    Collection *inner;
    LIST(Spelling) keys;  /* of the open collections */
    Spelling scalar;      /* the token just passed, if it could be a key */
    ptrdiff_t key_column; /* where the node starts that a `:` on this line would make a key */
    bool is_in_entry;     /* the innermost bracket's current entry is counted */
    bool follows_dash;    /* the latest block indicator was one */
    Anchors anchors;
} Surveyor;

static bool is_space(char byte)
{
    return byte == ' ' || byte == '\t';
}

static bool is_break(char byte)
{
    return byte == '\n' || byte == '\r';
}

static bool ends_word(char byte)
{
    return (unsigned char)byte <= ' ';
}

static bool is_flow_indicator(char byte)
{
    return byte == ',' || byte == '[' || byte == ']' || byte == '{' || byte == '}';
}

static bool is_document_marker(const char *at)
{
    return (at[0] == '-' || at[0] == '.') && at[1] == at[0] && at[2] == at[0] && ends_word(at[3]);
}

static const char *end_of_line(const char *at)
{
    return at + strcspn(at, "\r\n");
}

static const char *skip_blanks(const char *at, const char **line)
{
    for (; is_space(*at) || is_break(*at); at++)
        if (is_break(*at))
            *line = at + 1;
    return at;
}

static void skip_to_token(Surveyor *surveyor)
{
    const char *line = surveyor->line;
    surveyor->at = skip_blanks(surveyor->at, &surveyor->line);
    while (*surveyor->at == '#')
        surveyor->at = skip_blanks(end_of_line(surveyor->at), &surveyor->line);
    if (surveyor->line != line)
        surveyor->key_column = NO_COLUMN;
}

/* NULL if the text ends first. */
static const char *end_of_quoted(const char *at)
{
    char quote = *at;
    for (at++; *at; at++) {
        if (quote == '"' ? *at == '\\' && at[1] : *at == quote && at[1] == quote)
            at++;
        else if (*at == quote)
            return at + 1;
    }
    return NULL;
}

/* Its lines are those indented further than the collection that holds it. */
static const char *end_of_block_scalar(const Surveyor *surveyor)
{
    for (const char *end = end_of_line(surveyor->at);;) {
        const char *line = end, *next = skip_blanks(end, &line);
        if (!*next || next == line || next - line <= surveyor->inner->column)
            return end;
        end = end_of_line(next);
    }
}

static inline bool ends_plain(const char *at, bool is_flow)
{
    return ends_word(*at) || (*at == ':' && ends_word(at[1])) ||
           (is_flow && is_flow_indicator(*at));
}

static const char *end_of_plain(const Surveyor *surveyor)
{
    const char *line = surveyor->line;
    bool is_flow = surveyor->inner->bracket;
    for (const char *end = surveyor->at + 1;;) {
        while (!ends_plain(end, is_flow))
            end++;
        const char *next = skip_blanks(end, &line);
        if (ends_plain(next, is_flow) || *next == '#' ||
            (next == line && is_document_marker(next)) ||
            (!is_flow && next - line <= surveyor->inner->column))
            return end;
        end = next;
    }
}

static const char *end_of_anchor(const char *at)
{
    for (at++; !ends_word(*at) && !is_flow_indicator(*at) && *at != ':' && *at != '?';)
        at++;
    return at;
}

static const char *end_of_tag(const char *at)
{
    at += at[1] == '<' ? strcspn(at, ">") : 0;
    return at + strcspn(at, ", \t\r\n");
}

static Spelling spelling_of(const Surveyor *surveyor, const char *start, const char *end)
{
    return (Spelling){(uint32_t)(start - surveyor->file->text), (uint32_t)(end - start)};
}

static Span span_of(const Surveyor *surveyor, Spelling spelling)
{
    return (Span){surveyor->file, spelling.start, spelling.start + spelling.length};
}

static bool find(Surveyor *surveyor, YamlFault fault, const char *start, size_t length)
{
    surveyor->result.fault = fault;
    surveyor->result.span = span_of(surveyor, spelling_of(surveyor, start, start + length));
    return false;
}

static bool check_keys(Surveyor *surveyor, const Spelling *keys, uint32_t count)
{
    const char *text = surveyor->file->text;
    size_t capacity = 4;
    while (capacity < (size_t)count + count / 2)
        capacity *= 2;
    Spelling *seen = NEW_ARRAY(&surveyor->scratch, Spelling, capacity);
    for (const Spelling *key = keys; key < keys + count; key++) {
        Hash hash = {0};
        hash_bytes(&hash, text + key->start, key->length);
        size_t slot = hash.low & (capacity - 1);
        for (; seen[slot].length; slot = (slot + 1) & (capacity - 1)) {
            if (seen[slot].length == key->length &&
                memcmp(text + seen[slot].start, text + key->start, key->length) == 0) {
                surveyor->result.earlier = span_of(surveyor, seen[slot]);
                return find(surveyor, YAML_FAULT_REPEATED_KEY, text + key->start, key->length);
            }
        }
        seen[slot] = *key;
    }
    return true;
}

static bool open_collection(Surveyor *surveyor, const char *bracket, ptrdiff_t column)
{
    if (surveyor->inner == surveyor->open + YAML_DEEPEST)
        return find(surveyor, YAML_FAULT_TOO_DEEP, surveyor->at, 1);
    *++surveyor->inner = (Collection){bracket, column, surveyor->keys.count};
    surveyor->is_in_entry = false;
    return true;
}

static size_t depth_of(const Surveyor *surveyor)
{
    return (size_t)(surveyor->inner - surveyor->open);
}

/* Those of the innermost collection's entry. A list may stand in its key's own column, so a dash
 * does not end the anchor of a mapping's value. */
static void end_anchors(Surveyor *surveyor, bool is_at_dash)
{
    for (const SurveyedAnchor *anchor; (anchor = anchors_innermost(&surveyor->anchors)) &&
                                       anchor->depth >= depth_of(surveyor) &&
                                       (!is_at_dash || anchor->follows_dash);)
        anchors_end(&surveyor->anchors, surveyor->result.nodes);
}

/* An anchor on a key's line is the key's, though the key may be about to open a mapping. */
static void end_anchors_of_key(Surveyor *surveyor, const char *key)
{
    for (const SurveyedAnchor *anchor;
         (anchor = anchors_innermost(&surveyor->anchors)) && anchor->name > key;)
        anchors_end(&surveyor->anchors, surveyor->result.nodes);
}

static void pass_anchor_or_alias(Surveyor *surveyor)
{
    bool is_alias = *surveyor->at == '*';
    const char *name = surveyor->at + 1;
    surveyor->at = end_of_anchor(surveyor->at);
    size_t length = (size_t)(surveyor->at - name);
    if (is_alias)
        surveyor->result.nodes += anchors_nodes_below(&surveyor->anchors, name, length);
    else
        anchors_open(&surveyor->anchors,
                     (SurveyedAnchor){name, length, depth_of(surveyor), surveyor->follows_dash,
                                      .nodes_before = surveyor->result.nodes});
}

static bool close_collection(Surveyor *surveyor)
{
    end_anchors(surveyor, false);
    uint32_t first = surveyor->inner->first_key, count = surveyor->keys.count - first;
    surveyor->inner--;
    surveyor->keys.count = first;
    if (count < 2)
        return true;
    ArenaMark mark = arena_mark(&surveyor->scratch);
    bool are_distinct = check_keys(surveyor, surveyor->keys.items + first, count);
    arena_rewind(&surveyor->scratch, mark);
    return are_distinct;
}

static bool close_blocks_past(Surveyor *surveyor, ptrdiff_t column)
{
    while (surveyor->inner->column > column)
        if (!close_collection(surveyor))
            return false;
    return true;
}

static bool pass_scalar(Surveyor *surveyor)
{
    const char *start = surveyor->at;
    bool is_quoted = *start == '"' || *start == '\'';
    const char *end = is_quoted ? end_of_quoted(start) : end_of_plain(surveyor);
    if (!end)
        return find(surveyor, YAML_FAULT_CUT_SHORT, start, 1);
    surveyor->scalar = spelling_of(surveyor, start, end);
    surveyor->at = end;
    /* Text straight after a quote means that one is missing further up. */
    return ends_word(*end) || is_flow_indicator(*end) || *end == ':' || *end == '#';
}

/* A scalar, an alias, an anchor, a tag or an opening bracket. */
static bool pass_node_part(Surveyor *surveyor)
{
    const char *at = surveyor->at;
    if (*at == '&' || *at == '*')
        pass_anchor_or_alias(surveyor);
    else if (*at == '!')
        surveyor->at = end_of_tag(at);
    else if (*at != '[' && *at != '{')
        return pass_scalar(surveyor);
    else if (open_collection(surveyor, at, 0))
        surveyor->at++;
    return !surveyor->result.fault;
}

static void note_key(Surveyor *surveyor, Spelling key)
{
    if (key.length)
        PUSH(&surveyor->scratch, surveyor->keys, key);
}

static bool pass_flow_token(Surveyor *surveyor, Spelling previous)
{
    char byte = *surveyor->at;
    bool is_list = *surveyor->inner->bracket == '[';
    if (byte == ',' || byte == ':')
        end_anchors(surveyor, false);
    if (byte == ',' || byte == ']' || byte == '}') {
        surveyor->is_in_entry = byte != ',';
        surveyor->at++;
        return byte == ',' || close_collection(surveyor);
    }
    /* After an empty explicit key, libyaml's parser drops a bracket or a comma. */
    if (byte == '?') {
        surveyor->at++;
        skip_to_token(surveyor);
        return !strchr(",]:", *surveyor->at);
    }
    if (!surveyor->is_in_entry)
        surveyor->result.nodes += is_list ? 1 : 2;
    surveyor->is_in_entry = true;
    if (byte != ':')
        return pass_node_part(surveyor);
    if (is_list)
        surveyor->result.nodes += 2;
    else
        note_key(surveyor, previous);
    surveyor->at++;
    return true;
}

static bool pass_block_indicator(Surveyor *surveyor, ptrdiff_t column, size_t places)
{
    if (column > surveyor->inner->column && !open_collection(surveyor, NULL, column))
        return false;
    surveyor->result.nodes += places;
    surveyor->key_column = NO_COLUMN;
    surveyor->follows_dash = *surveyor->at == '-';
    surveyor->at++;
    return true;
}

static bool pass_block_token(Surveyor *surveyor, Spelling previous)
{
    const char *at = surveyor->at;
    ptrdiff_t column = at - surveyor->line, key_column = surveyor->key_column;
    if (!column && (*at == '%' || is_document_marker(at))) {
        surveyor->at = *at == '%' ? end_of_line(at) : at + strlen("---");
        bool is_closed = close_blocks_past(surveyor, NO_COLUMN);
        end_anchors(surveyor, false);
        return is_closed;
    }
    bool is_dedent = column < surveyor->inner->column;
    if (is_dedent && (!close_blocks_past(surveyor, column) || column != surveyor->inner->column))
        return false;
    if (column == surveyor->inner->column)
        end_anchors(surveyor, *at == '-' && ends_word(at[1]));
    if ((*at == '-' || *at == '?') && ends_word(at[1]))
        return pass_block_indicator(surveyor, column, *at == '-' ? 1 : 2);
    if (*at == ':' && ends_word(at[1])) {
        if (key_column == NO_COLUMN)
            return pass_block_indicator(surveyor, column, 0);
        end_anchors_of_key(surveyor, surveyor->line + key_column);
        bool is_open = pass_block_indicator(surveyor, key_column, 2);
        note_key(surveyor, previous);
        return is_open;
    }
    if (*at == '|' || *at == '>') {
        surveyor->at = end_of_block_scalar(surveyor);
        return true;
    }
    if (key_column == NO_COLUMN)
        surveyor->key_column = column;
    return pass_node_part(surveyor);
}

static void pass_end(Surveyor *surveyor)
{
    const Collection *inner = surveyor->inner;
    if (inner->bracket)
        find(surveyor, YAML_FAULT_CUT_SHORT, inner->bracket, 1);
    else if (surveyor->key_column != NO_COLUMN && surveyor->key_column == inner->column)
        find(surveyor, YAML_FAULT_CUT_SHORT, surveyor->line + inner->column, 1);
    else
        close_blocks_past(surveyor, NO_COLUMN);
}

static bool pass_token(Surveyor *surveyor, size_t most_nodes)
{
    skip_to_token(surveyor);
    const char *token = surveyor->at;
    if (!*token) {
        pass_end(surveyor);
        return false;
    }
    Spelling previous = surveyor->scalar;
    surveyor->scalar.length = 0;
    bool is_passed = surveyor->inner->bracket ? pass_flow_token(surveyor, previous)
                                              : pass_block_token(surveyor, previous);
    return is_passed && (surveyor->result.nodes <= most_nodes ||
                         find(surveyor, YAML_FAULT_TOO_MANY_NODES, token, 1));
}

/* libyaml also breaks lines at U+0085, U+2028 and U+2029, and skips a BOM that starts a line. */
static bool has_rare_layout(const char *text)
{
    return strstr(text, "\xc2\x85") || strstr(text, "\xe2\x80\xa8") ||
           strstr(text, "\xe2\x80\xa9") || strstr(text, "\xef\xbb\xbf");
}

YamlSurvey yaml_survey(const SourceFile *file, size_t most_nodes)
{
    const char *text = file->text + utf8_bom_length(file->text, file->length);
    Surveyor surveyor = {.result.nodes = 1,
                         .file = file,
                         .at = text,
                         .line = text,
                         .open = {{.column = NO_COLUMN}},
                         .key_column = NO_COLUMN};
    surveyor.inner = surveyor.open;
    if (strlen(file->text) == file->length && !has_rare_layout(text))
        while (pass_token(&surveyor, most_nodes))
            continue;
    arena_free(&surveyor.scratch);
    arena_free(&surveyor.anchors.arena);
    return surveyor.result;
}
