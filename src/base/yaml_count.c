/* Every node but the root fills a place that an indicator makes: `-` or a flow list's entry makes
 * one, and a key or a flow mapping's entry two. So this finds the indicators, stepping over
 * comments and scalars as libyaml's scanner does, and stops at whatever it cannot be sure of. */
#include "base/yaml_count.h"

#include "base/text.h"
#include "base/yaml.h"

enum { NO_COLUMN = -1 };

typedef struct Counter {
    const char *at;
    const char *line;
    size_t nodes;
    /* The columns of the open block collections, above NO_COLUMN for the document itself. */
    ptrdiff_t indents[YAML_DEEPEST + 1];
    unsigned blocks;
    char brackets[YAML_DEEPEST + 1]; /* the open ones, from 1 */
    unsigned flows;
    ptrdiff_t key_column; /* where the node starts that a `:` on this line would make a key */
    bool is_in_entry;     /* the innermost bracket's current entry is counted */
} Counter;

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

static void skip_to_token(Counter *counter)
{
    const char *line = counter->line;
    counter->at = skip_blanks(counter->at, &counter->line);
    while (*counter->at == '#')
        counter->at = skip_blanks(end_of_line(counter->at), &counter->line);
    if (counter->line != line)
        counter->key_column = NO_COLUMN;
}

/* A doubled `'` is taken as two scalars side by side, which counts the same. */
static const char *end_of_quoted(const char *at)
{
    char quote = *at++;
    for (; *at && *at != quote; at++)
        at += quote == '"' && *at == '\\' && at[1];
    return at + (*at == quote);
}

/* Its lines are those indented further than the collection that holds it. */
static const char *end_of_block_scalar(const Counter *counter)
{
    for (const char *end = end_of_line(counter->at);;) {
        const char *line = end, *next = skip_blanks(end, &line);
        if (!*next || next == line || next - line <= counter->indents[counter->blocks])
            return end;
        end = end_of_line(next);
    }
}

static bool ends_plain(const Counter *counter, const char *at)
{
    return ends_word(*at) || (*at == ':' && ends_word(at[1])) ||
           (counter->flows && is_flow_indicator(*at));
}

static const char *end_of_plain(const Counter *counter)
{
    const char *line = counter->line;
    for (const char *end = counter->at + 1;;) {
        while (!ends_plain(counter, end))
            end++;
        const char *next = skip_blanks(end, &line);
        if (ends_plain(counter, next) || *next == '#' ||
            (next == line && is_document_marker(next)) ||
            (!counter->flows && next - line <= counter->indents[counter->blocks]))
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

static bool open_bracket(Counter *counter)
{
    if (counter->flows == YAML_DEEPEST)
        return false;
    counter->brackets[++counter->flows] = *counter->at++;
    counter->is_in_entry = false;
    return true;
}

/* A scalar, an alias, an anchor, a tag or an opening bracket. */
static bool pass_node_part(Counter *counter)
{
    const char *at = counter->at;
    if (*at == '[' || *at == '{')
        return open_bracket(counter);
    counter->at = *at == '"' || *at == '\''  ? end_of_quoted(at)
                  : *at == '&' || *at == '*' ? end_of_anchor(at)
                  : *at == '|' || *at == '>' ? end_of_block_scalar(counter)
                  : *at == '!'               ? end_of_tag(at)
                                             : end_of_plain(counter);
    return true;
}

static bool pass_flow_token(Counter *counter)
{
    char byte = *counter->at;
    bool is_list = counter->brackets[counter->flows] == '[';
    if (byte == ',' || byte == ']' || byte == '}') {
        counter->is_in_entry = byte != ',';
        counter->flows -= byte != ',';
        counter->at++;
        return true;
    }
    /* After an empty explicit key, libyaml's parser drops a bracket or a comma. */
    if (byte == '?') {
        counter->at++;
        skip_to_token(counter);
        return *counter->at != ',' && *counter->at != ']' && *counter->at != ':';
    }
    if (!counter->is_in_entry)
        counter->nodes += is_list ? 1 : 2;
    counter->is_in_entry = true;
    if (byte != ':')
        return pass_node_part(counter);
    counter->nodes += is_list ? 2 : 0;
    counter->at++;
    return true;
}

static bool pass_block_indicator(Counter *counter, ptrdiff_t column, size_t places)
{
    if (column > counter->indents[counter->blocks]) {
        if (counter->blocks == YAML_DEEPEST)
            return false;
        counter->indents[++counter->blocks] = column;
    }
    counter->nodes += places;
    counter->key_column = NO_COLUMN;
    counter->at++;
    return true;
}

static bool pass_block_token(Counter *counter)
{
    const char *at = counter->at;
    ptrdiff_t column = at - counter->line;
    if (!column && (*at == '%' || is_document_marker(at))) {
        counter->at = *at == '%' ? end_of_line(at) : at + strlen("---");
        counter->blocks = 0;
        return true;
    }
    while (counter->indents[counter->blocks] > column)
        counter->blocks--;
    bool has_key = counter->key_column != NO_COLUMN;
    if ((*at == '-' || *at == '?') && ends_word(at[1]))
        return pass_block_indicator(counter, column, *at == '-' ? 1 : 2);
    if (*at == ':' && ends_word(at[1]))
        return pass_block_indicator(counter, has_key ? counter->key_column : column,
                                    has_key ? 2 : 0);
    if (!has_key)
        counter->key_column = column;
    return pass_node_part(counter);
}

/* libyaml breaks lines at U+0085, U+2028 and U+2029 too, and gives a second BOM a column. */
static bool has_rare_layout(const char *text)
{
    return strstr(text, "\xc2\x85") || strstr(text, "\xe2\x80\xa8") ||
           strstr(text, "\xe2\x80\xa9") || string_starts_with(text, "\xef\xbb\xbf");
}

YamlCount yaml_count_nodes(const char *text, size_t enough)
{
    Counter counter = {.at = text, .line = text, .indents = {NO_COLUMN}, .key_column = NO_COLUMN};
    const char *token = text;
    for (bool is_sure = !has_rare_layout(text); is_sure && counter.nodes < enough;) {
        skip_to_token(&counter);
        token = counter.at;
        is_sure = *token && (counter.flows ? pass_flow_token : pass_block_token)(&counter);
    }
    return (YamlCount){counter.nodes, (size_t)(token - text)};
}
