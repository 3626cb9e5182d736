#include "base/document.h"

static void check_members(Document document, Strings allowed)
{
    EACH (member, document.object->object) {
        if (strings_contain(allowed, member->name))
            continue;
        const char *nearest = name_nearest(member->name, allowed);
        fail_with(document.failure, "%s: unknown member `%s`%s", document.place, member->name,
                  nearest ? arena_format(document.failure->arena, "; did you mean `%s`?", nearest)
                          : "");
        return;
    }
}

Document document_open(const Value *object, const char *place, const char *const *allowed,
                       Failure *failure)
{
    Document document = {object, place, failure};
    if (!object || object->kind != VALUE_OBJECT)
        fail_with(failure, "%s: expected an object", place);
    else if (allowed && document_ok(document))
        check_members(document, strings_of(allowed));
    if (!document_ok(document))
        document.object = NULL;
    return document;
}

bool document_ok(Document document)
{
    return !document.failure->message;
}

const Value *document_value(Document document, const char *key, Need need)
{
    if (!document.object || !document_ok(document))
        return NULL;
    const Value *value = value_get(document.object, key);
    if (need == OPTIONAL)
        return value_is_absent(value) ? NULL : value;
    if (!value)
        fail_with(document.failure, "%s: the member `%s` is missing", document.place, key);
    return value;
}

static void fail_as_mistyped(Document document, const char *key, const char *expected)
{
    fail_with(document.failure, "%s: `%s` must be %s", document.place, key, expected);
}

static const Value *get_kind(Document document, const char *key, Need need, ValueKind kind,
                             const char *expected)
{
    const Value *value = document_value(document, key, need);
    if (!value || value->kind == kind)
        return value;
    fail_as_mistyped(document, key, expected);
    return NULL;
}

const Value *document_object(Document document, const char *key, Need need)
{
    return get_kind(document, key, need, VALUE_OBJECT, "an object");
}

/* "file.json: a" for a member of the root, and "file.json: a.b" below that. */
static Text place_of(Document document, const char *key)
{
    Text place = {.arena = document.failure->arena};
    text_add(&place, document.place);
    text_add(&place, strstr(document.place, ": ") ? "." : ": ");
    text_add(&place, key);
    return place;
}

/* What has no object has no members either, so even a required one is not missed in it. */
static Document absent_below(Document document)
{
    return (Document){NULL, document.place, document.failure};
}

Document document_child(Document document, const char *key, Need need, const char *const *allowed)
{
    const Value *object = document_object(document, key, need);
    if (!object)
        return absent_below(document);
    Text place = place_of(document, key);
    return document_open(object, text_string(&place), allowed, document.failure);
}

static bool is_c_string(const Value *value)
{
    return value->kind == VALUE_TEXT && strlen(value->text) == value->length;
}

const char *document_text(Document document, const char *key, Need need)
{
    const Value *value = get_kind(document, key, need, VALUE_TEXT, "a string");
    if (value && is_c_string(value))
        return value->text;
    if (value)
        fail_as_mistyped(document, key, "a string without \\u0000");
    return need == REQUIRED ? "" : NULL;
}

Name document_name(Document document, const char *key, Need need)
{
    const char *text = document_text(document, key, need);
    return text ? name_intern(text) : NULL;
}

bool document_bool(Document document, const char *key, Need need)
{
    const Value *value = get_kind(document, key, need, VALUE_BOOL, "true or false");
    return value && value->truth;
}

static Wide get_whole(Document document, const char *key, Need need, bool is_signed)
{
    const char *expected = is_signed ? "a 64-bit integer" : "an unsigned 64-bit integer";
    const Value *value = get_kind(document, key, need, VALUE_NUMBER, expected);
    if (!value)
        return 0;
    Wide units = value->number.units;
    bool fits =
        is_signed ? units >= INT64_MIN && units <= INT64_MAX : units >= 0 && units <= UINT64_MAX;
    if (fits && !value->number.scale)
        return units;
    fail_as_mistyped(document, key, expected);
    return 0;
}

uint64_t document_unsigned(Document document, const char *key, Need need)
{
    return (uint64_t)get_whole(document, key, need, false);
}

int64_t document_integer(Document document, const char *key, Need need)
{
    return (int64_t)get_whole(document, key, need, true);
}

Values document_list(Document document, const char *key, Need need)
{
    const Value *value = get_kind(document, key, need, VALUE_LIST, "an array");
    return value ? value->list : (Values){0};
}

Strings document_strings(Document document, const char *key, Need need)
{
    Values items = document_list(document, key, need);
    Strings strings = {0};
    EACH (item, items) {
        if (!is_c_string(*item)) {
            fail_as_mistyped(document, key, "an array of strings");
            return (Strings){0};
        }
        PUSH(document.failure->arena, strings, (*item)->text);
    }
    return strings;
}

Document document_item(Document document, const char *key, size_t index, const char *const *allowed)
{
    Values items = document_list(document, key, REQUIRED);
    if (!document.object || !document_ok(document))
        return absent_below(document);
    Text place = place_of(document, key);
    text_add_char(&place, '[');
    text_add_unsigned(&place, index);
    text_add_char(&place, ']');
    return document_open(index < items.count ? items.items[index] : NULL, text_string(&place),
                         allowed, document.failure);
}
