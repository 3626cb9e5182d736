#include "suite/reader.h"

#include <string.h>

bool reader_refuse(SuiteReader *reader, const char *reason, const char *format, ...)
{
    if (reader->has_refused)
        return false;
    reader->has_refused = true;
    Text detail = {.arena = reader->arena};
    if (reader->scenario && reader->step >= 0)
        text_format(&detail, "step %lld of ", (long long)reader->step);
    if (reader->scenario)
        text_format(&detail, "scenario `%s`: ", reader->scenario);
    va_list arguments;
    va_start(arguments, format);
    text_add(&detail, arena_vformat(reader->arena, format, arguments));
    va_end(arguments);
    Text printable = {.arena = reader->arena};
    text_add_printable(&printable, text_string(&detail));
    return fail_with(reader->failure, "%s: %s: %s", reader->path, reason, text_string(&printable));
}

bool reader_admits(SuiteReader *reader, unsigned version, const char *what)
{
    return version <= reader->version ||
           reader_refuse(reader, "UnsupportedVocabulary",
                         "%s needs " SUITE_VERSION_PREFIX "%u, and this suite is /%u", what,
                         version, reader->version);
}

const Value *reader_kind(SuiteReader *reader, const Value *value, const char *what, ValueKind kind)
{
    static const char *const kinds[] = {
        [VALUE_NULL] = "null",     [VALUE_BOOL] = "true or false", [VALUE_NUMBER] = "a number",
        [VALUE_TEXT] = "a string", [VALUE_LIST] = "an array",      [VALUE_OBJECT] = "an object",
    };
    if (!value)
        reader_refuse(reader, "MissingField", "`%s` is missing", what);
    else if (value->kind != kind)
        reader_refuse(reader, "InvalidShape", "`%s` must be %s", what, kinds[kind]);
    return reader->has_refused ? NULL : value;
}

/* Steps through a list of keys. False at its end. */
static bool next_key(const char **keys, const char **key, size_t *length)
{
    *key = *keys + strspn(*keys, " ");
    *length = strcspn(*key, "? .");
    *keys = *key + strcspn(*key, " ");
    return *length > 0;
}

static bool lists_key(const char *keys, const char *name)
{
    const char *key;
    size_t length;
    while (next_key(&keys, &key, &length))
        if (strncmp(key, name, length) == 0 && !name[length])
            return true;
    return false;
}

static bool has_key(const Value *object, const char *key, size_t length)
{
    EACH (member, object->object)
        if (strncmp(member->name, key, length) == 0 && !member->name[length])
            return true;
    return false;
}

bool reader_object(SuiteReader *reader, const Value *object, const char *what, const char *keys)
{
    if (!reader_kind(reader, object, what, VALUE_OBJECT))
        return false;
    if (!string_ends_with(keys, "..."))
        EACH (member, object->object)
            if (!lists_key(keys, member->name))
                return reader_refuse(reader, "UnknownField", "`%s` has no member `%s`", what,
                                     member->name);
    const char *key;
    size_t length;
    while (next_key(&keys, &key, &length))
        if (key[length] != '?' && !has_key(object, key, length))
            return reader_refuse(reader, "MissingField", "`%s` lacks `%.*s`", what, (int)length,
                                 key);
    return true;
}

const char *reader_text(SuiteReader *reader, const Value *object, const char *key)
{
    const Value *value = reader_kind(reader, value_get(object, key), key, VALUE_TEXT);
    if (value && strlen(value->text) != value->length)
        reader_refuse(reader, "InvalidSuite", "`%s` holds a NUL", key);
    return value ? value->text : "";
}

static Name checked_name(SuiteReader *reader, const Value *value, const char *what)
{
    value = reader_kind(reader, value, what, VALUE_TEXT);
    if (!value)
        return name_intern("");
    bool is_valid = value->length > 0;
    for (size_t i = 0; i < value->length; i++)
        is_valid = is_valid && (unsigned char)value->text[i] > ' ' && value->text[i] != '\x7f';
    if (!is_valid)
        reader_refuse(reader, "InvalidSuite", "`%s` is not a valid name for `%s`", value->text,
                      what);
    return name_intern(value->text);
}

Name reader_name(SuiteReader *reader, const Value *object, const char *key)
{
    return checked_name(reader, value_get(object, key), key);
}

int64_t reader_integer(SuiteReader *reader, const Value *object, const char *key, int64_t least,
                       int64_t most)
{
    const Value *value = reader_kind(reader, value_get(object, key), key, VALUE_NUMBER);
    int64_t integer;
    if (value && number_to_int64(value->number, &integer) && integer >= least && integer <= most)
        return integer;
    reader_refuse(reader, "InvalidShape", "`%s` must be a whole number from %lld to %lld", key,
                  (long long)least, (long long)most);
    return least;
}

Values reader_list(SuiteReader *reader, const Value *object, const char *key)
{
    const Value *value = reader_kind(reader, value_get(object, key), key, VALUE_LIST);
    return value ? value->list : (Values){0};
}

Names reader_names(SuiteReader *reader, const Value *object, const char *key)
{
    Values items = reader_list(reader, object, key);
    Names names = {0};
    EACH (item, items)
        PUSH(reader->arena, names, checked_name(reader, *item, key));
    return names;
}
