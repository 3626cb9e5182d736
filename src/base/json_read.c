/* cJSON parses the structure and decodes strings. A scan beforehand refuses what cJSON would let
 * through, and takes out what it would damage: numbers and NULs. */
#include "base/json.h"

#include "base/file.h"
#include "base/map.h"

#include <assert.h>
#include <cJSON.h>
#include <pthread.h>
#include <stdlib.h>

enum { DEEPEST = 128, LONGEST_NUMBER = 512, LARGEST_EXPONENT = 512, FEW_KEYS = 16 };
/* The scratch of a shorter text, such as most lines of an adapter, is not worth giving back. */
enum { SHORT_TEXT = 512 };

/* Stands in for each byte of `\u0000`. Valid UTF-8 never holds it. */
#define NUL_MARK '\xff'
enum { UNICODE_ESCAPE_LENGTH = 6 };

typedef struct Reader {
    Arena *arena;
    Arena *scratch;
    char *text; /* a copy, edited in place for cJSON */
    size_t length;
    size_t at;
    bool has_nul;
    Values numbers; /* these and the keys' offsets are in document order, as cJSON's nodes are */
    LIST(size_t) keys;
    uint32_t numbers_taken;
    uint32_t keys_taken;
    JsonFault *fault;
} Reader;

static bool refuse(Reader *reader, JsonFaultKind kind, size_t offset, const char *message)
{
    *reader->fault = (JsonFault){kind, offset, message, NULL};
    return false;
}

static bool scan_escape(Reader *reader)
{
    char *escape = reader->text + reader->at;
    if (escape[1] && strchr("\"\\/bfnrt", escape[1])) {
        reader->at += 2;
        return true;
    }
    bool is_valid = escape[1] == 'u';
    for (int i = 2; is_valid && i < UNICODE_ESCAPE_LENGTH; i++)
        is_valid = escape[i] && strchr("0123456789abcdefABCDEF", escape[i]);
    if (!is_valid)
        return refuse(reader, JSON_FAULT_SYNTAX, reader->at, "invalid escape in a string");
    if (memcmp(escape + 2, "0000", 4) == 0) {
        memset(escape, NUL_MARK, UNICODE_ESCAPE_LENGTH);
        reader->has_nul = true;
    }
    reader->at += UNICODE_ESCAPE_LENGTH;
    return true;
}

static bool scan_string(Reader *reader)
{
    const unsigned char *text = (const unsigned char *)reader->text;
    for (reader->at++;;) {
        reader->at += json_plain_length(reader->text + reader->at, reader->length - reader->at);
        size_t at = reader->at;
        if (text[at] >= 0x80) {
            reader->at++;
            continue;
        }
        if (text[at] == '"') {
            reader->at++;
            return true;
        }
        if (text[at] != '\\')
            return refuse(reader, JSON_FAULT_SYNTAX, at,
                          at == reader->length ? "the text ends inside a string"
                                               : "unescaped control character in a string");
        if (!scan_escape(reader))
            return false;
    }
}

static bool skip_digits(const char **cursor)
{
    const char *start = *cursor;
    while (is_ascii_digit(**cursor))
        ++*cursor;
    return *cursor > start;
}

/* NULL unless a number in JSON's grammar starts here. */
static const char *end_of_number(const char *cursor, long *exponent)
{
    cursor += *cursor == '-';
    if ((*cursor == '0' && is_ascii_digit(cursor[1])) || !skip_digits(&cursor))
        return NULL;
    if (*cursor == '.') {
        cursor++;
        if (!skip_digits(&cursor))
            return NULL;
    }
    if (*cursor == 'e' || *cursor == 'E') {
        cursor += cursor[1] == '+' || cursor[1] == '-' ? 2 : 1;
        const char *digits = cursor;
        if (!skip_digits(&cursor))
            return NULL;
        *exponent = strtol(digits, NULL, 10);
    }
    return *cursor && strchr("+-.eE", *cursor) ? NULL : cursor;
}

/* Leaves a zero for cJSON, which reads only so many digits. */
static bool scan_number(Reader *reader)
{
    char *start = reader->text + reader->at;
    long exponent = 0;
    const char *end = end_of_number(start, &exponent);
    if (!end)
        return refuse(reader, JSON_FAULT_SYNTAX, reader->at, "malformed number");
    size_t length = (size_t)(end - start);
    Number number;
    if (length > LONGEST_NUMBER || exponent > LARGEST_EXPONENT ||
        !number_parse(start, length, &number))
        return refuse(reader, JSON_FAULT_NUMBER_RANGE, reader->at,
                      "a number is past the limit of 38 digits and 255 decimal places");
    PUSH(reader->scratch, reader->numbers, value_number(reader->arena, number));
    memset(start, ' ', length);
    *start = '0';
    reader->at += length;
    return true;
}

/* What people and other languages write, and JSON lacks. */
static const char *foreign_syntax(const char *text)
{
    if (*text == ',' && text[1] != '"') {
        char next = text[1 + strspn(text + 1, " \t\r\n")];
        return next == ']' || next == '}' ? "JSON allows no comma before a closing bracket" : NULL;
    }
    return *text == '/' || *text == '#'   ? "JSON allows no comments"
           : *text == '\''                ? "JSON's strings take double quotes"
           : *text == '`'                 ? "a Markdown fence is no part of JSON"
           : *text == 'N' || *text == 'I' ? "JSON has no None, NaN or Infinity"
                                          : NULL;
}

static bool scan(Reader *reader)
{
    int64_t depth = 0;
    size_t latest_string = 0;
    while (reader->at < reader->length) {
        char byte = reader->text[reader->at];
        if (byte == ' ' || byte == '\n' || byte == '\r' || byte == '\t') {
            reader->at++;
        } else if (byte == '"') {
            latest_string = reader->at;
            if (!scan_string(reader))
                return false;
        } else if (byte == '-' || is_ascii_digit(byte)) {
            if (!scan_number(reader))
                return false;
        } else if ((unsigned char)byte < ' ' || (unsigned char)byte > '~') {
            return refuse(reader, JSON_FAULT_SYNTAX, reader->at, "unexpected character");
        } else if (foreign_syntax(reader->text + reader->at)) {
            return refuse(reader, JSON_FAULT_SYNTAX, reader->at,
                          foreign_syntax(reader->text + reader->at));
        } else {
            depth += (byte == '[' || byte == '{') - (byte == ']' || byte == '}');
            if (depth > DEEPEST)
                return refuse(reader, JSON_FAULT_TOO_DEEP, reader->at,
                              "nesting is deeper than the limit of 128");
            if (byte == ':')
                PUSH(reader->scratch, reader->keys, latest_string);
            reader->at++;
        }
    }
    return depth <= 0 || refuse(reader, JSON_FAULT_SYNTAX, reader->length,
                                "the text ends inside an object or array");
}

static const Value *convert_string(Reader *reader, const char *decoded)
{
    size_t length = strlen(decoded);
    char *text = arena_substring(reader->arena, decoded, length);
    if (reader->has_nul) {
        for (length = 0; *decoded; decoded += *decoded == NUL_MARK ? UNICODE_ESCAPE_LENGTH : 1)
            text[length++] = (char)(*decoded == NUL_MARK ? '\0' : *decoded);
        text[length] = '\0';
    }
    return value_text_span(reader->arena, text, length);
}

static const Value *convert(Reader *reader, const cJSON *node);

static const Value *convert_array(Reader *reader, const cJSON *array)
{
    size_t count = (size_t)cJSON_GetArraySize(array);
    Values items = {.items = NEW_ARRAY(reader->arena, const Value *, count)};
    for (const cJSON *child = array->child; child; child = child->next) {
        const Value *item = convert(reader, child);
        if (!item)
            return NULL;
        items.items[items.count++] = item;
    }
    return value_list(reader->arena, items);
}

/* `seen` is NULL for an object small enough to search. It stays empty while the keys ascend. */
static bool is_repeated(Reader *reader, Members earlier, Map *seen, Name name)
{
    if (!seen) {
        EACH (member, earlier)
            if (member->name == name)
                return true;
        return false;
    }
    if (!earlier.count || (!seen->count && strcmp(earlier.items[earlier.count - 1].name, name) < 0))
        return false;
    for (uint32_t i = seen->count; i < earlier.count; i++)
        map_put(reader->scratch, seen, earlier.items[i].name, earlier.items[i].name);
    return map_get(seen, name);
}

static Name take_key(Reader *reader, const cJSON *node, Members earlier, Map *seen)
{
    size_t offset = reader->keys.items[reader->keys_taken++];
    if (reader->has_nul && strchr(node->string, NUL_MARK)) {
        refuse(reader, JSON_FAULT_SYNTAX, offset, "a key holds \\u0000");
        return NULL;
    }
    Name name = name_intern(node->string);
    if (!is_repeated(reader, earlier, seen, name))
        return name;
    refuse(reader, JSON_FAULT_REPEATED_KEY, offset, "a key is repeated");
    reader->fault->key = name;
    return NULL;
}

static const Value *convert_object(Reader *reader, const cJSON *object)
{
    size_t count = (size_t)cJSON_GetArraySize(object);
    Members members = {.items = NEW_ARRAY(reader->arena, Member, count)};
    Map seen = {0};
    for (const cJSON *child = object->child; child; child = child->next) {
        Name name = take_key(reader, child, members, count > FEW_KEYS ? &seen : NULL);
        const Value *value = name ? convert(reader, child) : NULL;
        if (!value)
            return NULL;
        members.items[members.count++] = (Member){name, value};
    }
    return value_object(reader->arena, members);
}

static const Value *convert(Reader *reader, const cJSON *node)
{
    if (cJSON_IsString(node))
        return convert_string(reader, node->valuestring);
    if (cJSON_IsObject(node))
        return convert_object(reader, node);
    if (cJSON_IsArray(node))
        return convert_array(reader, node);
    if (!cJSON_IsNumber(node))
        return cJSON_IsNull(node) ? value_null() : value_bool(cJSON_IsTrue(node));
    assert(reader->numbers_taken < reader->numbers.count);
    return reader->numbers.items[reader->numbers_taken++];
}

/* cJSON's hooks take no context, so each thread names the arena that it is parsing into. */
static _Thread_local Arena *node_arena;

static void *take_node_memory(size_t size)
{
    return arena_reserve(node_arena, size);
}

static void leave_node_memory(void *memory)
{
    (void)memory;
}

static void install_hooks(void)
{
    cJSON_InitHooks(&(cJSON_Hooks){take_node_memory, leave_node_memory});
}

static const Value *parse_scanned(Reader *reader, size_t start)
{
    static pthread_once_t hooks_once = PTHREAD_ONCE_INIT;
    pthread_once(&hooks_once, install_hooks);
    const char *text = reader->text + start, *end = text;
    node_arena = reader->scratch;
    const cJSON *root = cJSON_ParseWithLengthOpts(text, reader->length - start + 1, &end, true);
    node_arena = NULL;
    if (root)
        return convert(reader, root);
    bool is_blank = !text[strspn(text, " \t\r\n")];
    refuse(reader, JSON_FAULT_SYNTAX, (size_t)(end - reader->text),
           is_blank ? "the text is empty" : "unexpected character");
    return NULL;
}

const Value *json_parse(Arena *arena, const char *bytes, size_t length, JsonFault *fault)
{
    JsonFault unwanted;
    size_t start = utf8_bom_length(bytes, length), invalid = utf8_check(bytes, length);
    Arena scratch = {0};
    Reader reader = {.arena = arena,
                     .scratch = length < SHORT_TEXT ? arena : &scratch,
                     .length = length,
                     .at = start,
                     .fault = fault ? fault : &unwanted};
    *reader.fault = (JsonFault){0};
    if (invalid < length) {
        bool is_utf16 = !invalid && (unsigned char)bytes[0] >= 0xfe;
        refuse(&reader, JSON_FAULT_NOT_UTF8, invalid,
               is_utf16 ? "the text is UTF-16, and JSON must be UTF-8" : "the text is not UTF-8");
        return NULL;
    }
    reader.text = arena_substring(reader.scratch, bytes, length);
    const Value *root = scan(&reader) ? parse_scanned(&reader, start) : NULL;
    arena_free(&scratch);
    return root;
}

bool json_parse_file(Arena *arena, JsonFile *file, Failure *failure)
{
    JsonFault fault;
    out_of_memory_names(file->path);
    file->root = json_parse(arena, file->bytes, file->length, &fault);
    out_of_memory_names(NULL);
    if (file->root)
        return true;
    SourceFile source = {.text = file->bytes, .length = file->length};
    source_index_lines(arena, &source);
    Position position = source_position(&source, (uint32_t)fault.offset);
    return fail_with(failure, "%s:%u:%u: cannot read this JSON: %s%s", file->path, position.line,
                     position.column, fault.message,
                     fault.key ? arena_format(arena, ": `%s`", fault.key) : "");
}

bool json_read_file(Arena *arena, const char *path, JsonFile *file, Failure *failure)
{
    *file = (JsonFile){.path = path};
    file->bytes = file_read(arena, path, DOCUMENT_FILE_LIMIT, &file->length, failure);
    return file->bytes && json_parse_file(arena, file, failure);
}
