/* cJSON parses the structure and decodes strings; the scan supplies the keys and the numbers. */
#include "base/json_scan.h"

#include "base/file.h"

#include <assert.h>
#include <cJSON.h>
#include <pthread.h>

/* The scratch of a shorter text, such as most lines of an adapter, is not worth giving back. */
enum { SHORT_TEXT = 512 };

/* Stands in for each byte of `\u0000`. Valid UTF-8 never holds it. */
#define NUL_MARK '\xff'

typedef struct Reader {
    Arena *arena;
    JsonScan scan;
    uint32_t numbers_taken;
    uint32_t keys_taken;
} Reader;

static const Value *convert_string(Reader *reader, const char *decoded)
{
    size_t length = strlen(decoded);
    char *text = arena_substring(reader->arena, decoded, length);
    if (reader->scan.nuls.count) {
        for (length = 0; *decoded; decoded += *decoded == NUL_MARK ? JSON_UNICODE_ESCAPE_LENGTH : 1)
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
    for (const cJSON *child = array->child; child; child = child->next)
        items.items[items.count++] = convert(reader, child);
    return value_list(reader->arena, items);
}

static const Value *convert_object(Reader *reader, const cJSON *object)
{
    size_t count = (size_t)cJSON_GetArraySize(object);
    Members members = {.items = NEW_ARRAY(reader->arena, Member, count)};
    for (const cJSON *child = object->child; child; child = child->next) {
        assert(reader->keys_taken < reader->scan.keys.count);
        Name name = reader->scan.keys.items[reader->keys_taken++];
        members.items[members.count++] = (Member){name, convert(reader, child)};
    }
    return value_object(reader->arena, members);
}

static const Value *convert(Reader *reader, const cJSON *node)
{
    switch (node->type) {
    case cJSON_String:
        return convert_string(reader, node->valuestring);
    case cJSON_Object:
        return convert_object(reader, node);
    case cJSON_Array:
        return convert_array(reader, node);
    case cJSON_Number:
        assert(reader->numbers_taken < reader->scan.numbers.count);
        return reader->scan.numbers.items[reader->numbers_taken++].value;
    case cJSON_NULL:
        return value_null();
    default:
        return value_bool(node->type == cJSON_True);
    }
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

/* With `end`, the text has to end at the NUL that `length` counts. */
static const cJSON *parse_nodes(Arena *arena, const char *text, size_t length, const char **end)
{
    static pthread_once_t hooks_once = PTHREAD_ONCE_INIT;
    pthread_once(&hooks_once, install_hooks);
    node_arena = arena;
    const cJSON *root = cJSON_ParseWithLengthOpts(text, length, end, end != NULL);
    node_arena = NULL;
    return root;
}

const char *json_unquote(Arena *arena, const char *quoted, size_t length)
{
    return cJSON_GetStringValue(parse_nodes(arena, quoted, length, NULL));
}

/* A copy with a mark for each NUL, and a zero for each number: cJSON reads only so many digits. */
static const char *masked(Arena *scratch, const char *bytes, size_t length, const JsonScan *scan)
{
    char *text = arena_substring(scratch, bytes, length);
    EACH (nul, scan->nuls)
        memset(text + *nul, NUL_MARK, JSON_UNICODE_ESCAPE_LENGTH);
    EACH (number, scan->numbers) {
        memset(text + number->offset, ' ', number->length);
        text[number->offset] = '0';
    }
    return text;
}

static const Value *parse_utf8(Arena *arena, Arena *scratch, const char *bytes, size_t length,
                               JsonFault *fault)
{
    Reader reader = {.arena = arena};
    if (!json_scan(arena, scratch, bytes, length, &reader.scan, fault))
        return NULL;
    size_t start = utf8_bom_length(bytes, length);
    const char *text = masked(scratch, bytes, length, &reader.scan), *end = text + start;
    const cJSON *root = parse_nodes(scratch, text + start, length - start + 1, &end);
    if (root)
        return convert(&reader, root);
    bool is_blank = start + strspn(text + start, " \t\r\n") == length;
    *fault = (JsonFault){JSON_FAULT_SYNTAX, (size_t)(end - text),
                         is_blank ? "the text is empty" : "unexpected character", NULL};
    return NULL;
}

const Value *json_parse(Arena *arena, const char *bytes, size_t length, JsonFault *fault)
{
    JsonFault unwanted;
    fault = fault ? fault : &unwanted;
    *fault = (JsonFault){0};
    size_t invalid = utf8_check(bytes, length);
    if (invalid < length) {
        bool is_utf16 = !invalid && (unsigned char)bytes[0] >= 0xfe;
        *fault = (JsonFault){JSON_FAULT_NOT_UTF8, invalid,
                             is_utf16 ? "the text is UTF-16, and JSON must be UTF-8"
                                      : "the text is not UTF-8",
                             NULL};
        return NULL;
    }
    Arena scratch = {0};
    const Value *root =
        parse_utf8(arena, length < SHORT_TEXT ? arena : &scratch, bytes, length, fault);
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
    Position position = text_position(file->bytes, fault.offset);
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
