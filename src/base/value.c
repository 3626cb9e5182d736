#include "base/value.h"

#include "base/map.h"

#include <stdlib.h>

/* Up to this many members, searching beats building an index. */
enum { FEW_MEMBERS = 32 };

const Value *value_null(void)
{
    static const Value null = {.kind = VALUE_NULL, .is_plain = true};
    return &null;
}

const Value *value_bool(bool truth)
{
    static const Value truths[] = {
        {.kind = VALUE_BOOL, .is_plain = true, .truth = false},
        {.kind = VALUE_BOOL, .is_plain = true, .truth = true},
    };
    return &truths[truth];
}

static Value *new_value(Arena *arena, ValueKind kind)
{
    Value *value = NEW(arena, Value);
    value->kind = (uint8_t)kind;
    value->is_plain = true;
    return value;
}

static bool holds_only_plain(const Value *value)
{
    if (value->kind == VALUE_LIST)
        EACH (item, value->list)
            if (*item && !(*item)->is_plain)
                return false;
    if (value->kind == VALUE_OBJECT)
        EACH (member, value->object)
            if (member->value && !member->value->is_plain)
                return false;
    return value->kind != VALUE_REFERENCE;
}

const Value *value_number(Arena *arena, Number number)
{
    Value *value = new_value(arena, VALUE_NUMBER);
    value->number = number;
    return value;
}

const Value *value_integer(Arena *arena, Wide integer)
{
    return value_number(arena, number_of(integer));
}

const Value *value_text(Arena *arena, const char *text)
{
    return value_text_span(arena, text, strlen(text));
}

const Value *value_text_span(Arena *arena, const char *text, size_t length)
{
    Value *value = new_value(arena, VALUE_TEXT);
    value->text = text && !text[length] ? text : arena_substring(arena, text, length);
    value->length = length;
    return value;
}

/* No spare capacity is kept, so that pushing to a copy of the list leaves the value alone. */
const Value *value_list(Arena *arena, Values items)
{
    Value *value = new_value(arena, VALUE_LIST);
    value->list = (Values){items.items, items.count, items.count};
    value->is_plain = holds_only_plain(value);
    return value;
}

const Value *value_strings(Arena *arena, Strings strings)
{
    Values items = {NEW_ARRAY(arena, const Value *, strings.count), strings.count, strings.count};
    for (uint32_t i = 0; i < strings.count; i++)
        items.items[i] = value_text(arena, strings.items[i]);
    return value_list(arena, items);
}

const Value *value_object(Arena *arena, Members members)
{
    Value *value = new_value(arena, VALUE_OBJECT);
    value->object = (Members){members.items, members.count, members.count};
    value->is_plain = holds_only_plain(value);
    return value;
}

const Value *value_reference(Arena *arena, Reference reference)
{
    Value *value = new_value(arena, VALUE_REFERENCE);
    value->reference = CLONE(arena, Reference, &reference);
    value->is_plain = false;
    return value;
}

const Value *value_with_origin(Arena *arena, const Value *value, Origin origin, uint32_t serial)
{
    Value *copy = CLONE(arena, Value, value ? value : value_null());
    copy->origin = (uint8_t)origin;
    copy->serial = serial;
    copy->is_plain = origin == ORIGIN_KNOWN && holds_only_plain(copy);
    return copy;
}

static const Reference *copy_reference(Arena *arena, const Reference *reference)
{
    Reference *copy = CLONE(arena, Reference, reference);
    /* An event's name must stay a Name, and an instance's need not be one. */
    if (copy->name)
        copy->name = name_intern(copy->name);
    copy->detail = value_deep_copy(arena, copy->detail);
    return copy;
}

const Value *value_deep_copy(Arena *arena, const Value *value)
{
    if (!value)
        return NULL;
    Value *copy = CLONE(arena, Value, value);
    switch ((ValueKind)value->kind) {
    case VALUE_NULL:
    case VALUE_BOOL:
    case VALUE_NUMBER:
        break;
    case VALUE_TEXT:
        copy->text = arena_substring(arena, value->text, value->length);
        break;
    case VALUE_LIST:
        UNSHARE(arena, copy->list);
        EACH (item, copy->list)
            *item = value_deep_copy(arena, *item);
        break;
    case VALUE_OBJECT:
        UNSHARE(arena, copy->object);
        EACH (member, copy->object)
            member->value = value_deep_copy(arena, member->value);
        break;
    case VALUE_REFERENCE:
        copy->reference = copy_reference(arena, value->reference);
        break;
    }
    return copy;
}

const Value *value_get(const Value *object, const char *key)
{
    if (object && object->kind == VALUE_OBJECT)
        EACH (member, object->object)
            if (member->name[0] == key[0] && strcmp(member->name, key) == 0)
                return member->value;
    return NULL;
}

void members_add(Arena *arena, Members *members, const char *key, const Value *value)
{
    if (value)
        PUSH(arena, *members, (Member){name_intern(key), value});
}

static int compare_names(const void *left, const void *right, void *context)
{
    (void)context;
    return strcmp(((const Member *)left)->name, ((const Member *)right)->name);
}

Members members_sorted(Arena *arena, Members members)
{
    for (uint32_t i = 1; i < members.count; i++) {
        if (compare_names(&members.items[i - 1], &members.items[i], NULL) > 0) {
            UNSHARE(arena, members);
            SORT(members, compare_names, NULL);
            break;
        }
    }
    return members;
}

/* Finds an object's members in linear time overall; quickest when asked in the object's order. */
typedef struct Finder {
    const Value *object;
    Arena arena;
    Map index;
} Finder;

static const Value *find_member(Finder *finder, Name name, uint32_t likely)
{
    Members members = finder->object->object;
    if (likely < members.count && members.items[likely].name == name)
        return members.items[likely].value;
    if (members.count <= FEW_MEMBERS)
        return value_member(finder->object, name);
    if (!finder->index.count)
        EACH (member, members)
            map_put(&finder->arena, &finder->index, member->name, member);
    const Member *member = map_get(&finder->index, name);
    return member ? member->value : NULL;
}

static bool has_serial(const Value *value)
{
    return value && (value->origin == ORIGIN_MINTED || value->origin == ORIGIN_OPEN);
}

static bool equals_missing(const Value *value)
{
    return value_is_absent(value) && !has_serial(value);
}

static uint32_t count_present(Members members)
{
    uint32_t count = 0;
    EACH (member, members)
        count += !equals_missing(member->value);
    return count;
}

static bool objects_equal(const Value *left, const Value *right)
{
    Finder finder = {.object = right};
    bool equal = true;
    for (uint32_t i = 0; equal && i < left->object.count; i++) {
        Member member = left->object.items[i];
        equal = value_equal(member.value, find_member(&finder, member.name, i));
    }
    if (finder.index.count)
        arena_free(&finder.arena);
    return equal && count_present(left->object) == count_present(right->object);
}

static bool lists_equal(Values left, Values right)
{
    if (left.count != right.count)
        return false;
    for (uint32_t i = 0; i < left.count; i++)
        if (!value_equal(left.items[i], right.items[i]))
            return false;
    return true;
}

static bool references_equal(const Reference *left, const Reference *right)
{
    return left->kind == right->kind && string_equal(left->name, right->name) &&
           left->field == right->field && left->seconds == right->seconds &&
           value_equal(left->detail, right->detail);
}

bool value_equal(const Value *left, const Value *right)
{
    if (left == right)
        return true;
    if (!left || !right)
        return equals_missing(left) && equals_missing(right);
    if (has_serial(left) || has_serial(right))
        return has_serial(left) && has_serial(right) && left->serial == right->serial;
    if (left->kind != right->kind)
        return false;
    switch ((ValueKind)left->kind) {
    case VALUE_NULL:
        return true;
    case VALUE_BOOL:
        return left->truth == right->truth;
    case VALUE_NUMBER:
        return left->number.units == right->number.units &&
               left->number.scale == right->number.scale;
    case VALUE_TEXT:
        return left->length == right->length &&
               (left->text == right->text || memcmp(left->text, right->text, left->length) == 0);
    case VALUE_LIST:
        return lists_equal(left->list, right->list);
    case VALUE_OBJECT:
        return objects_equal(left, right);
    case VALUE_REFERENCE:
        return references_equal(left->reference, right->reference);
    }
    abort();
}

static int compare_sizes(size_t left, size_t right)
{
    return (left > right) - (left < right);
}

static int compare_texts(const Value *left, const Value *right)
{
    size_t shared = left->length < right->length ? left->length : right->length;
    int order = memcmp(left->text, right->text, shared);
    return order ? (order > 0) - (order < 0) : compare_sizes(left->length, right->length);
}

static int compare_lists(Values left, Values right)
{
    for (uint32_t i = 0; i < left.count && i < right.count; i++) {
        int order = value_compare(left.items[i], right.items[i]);
        if (order)
            return order;
    }
    return compare_sizes(left.count, right.count);
}

static int compare_objects(const Value *left, const Value *right)
{
    Finder finder = {.object = right};
    int order = 0;
    for (uint32_t i = 0; !order && i < left->object.count; i++) {
        Member member = left->object.items[i];
        order = value_compare(member.value, find_member(&finder, member.name, i));
    }
    arena_free(&finder.arena);
    return order ? order : compare_sizes(count_present(left->object), count_present(right->object));
}

int value_compare(const Value *left, const Value *right)
{
    if (value_is_absent(left) || value_is_absent(right))
        return value_is_absent(right) - value_is_absent(left);
    if (left->kind != right->kind)
        return compare_sizes(left->kind, right->kind);
    switch ((ValueKind)left->kind) {
    case VALUE_NULL:
    case VALUE_REFERENCE:
        return 0;
    case VALUE_BOOL:
        return left->truth - right->truth;
    case VALUE_NUMBER:
        return number_compare(left->number, right->number);
    case VALUE_TEXT:
        return compare_texts(left, right);
    case VALUE_LIST:
        return compare_lists(left->list, right->list);
    case VALUE_OBJECT:
        return compare_objects(left, right);
    }
    abort();
}

/* A sum, so that the members' order does not count. */
static void hash_members(Hash *hash, Members members)
{
    Hash sum = {0};
    EACH (member, members) {
        Hash one = {0};
        hash_word(&one, name_hash(member->name));
        value_hash(&one, member->value);
        hash_word(&one, 0); /* spreads the last word before the sum can cancel it */
        sum.low += one.low;
        sum.high += one.high;
    }
    hash_hash(hash, sum);
}

static void hash_reference(Hash *hash, const Reference *reference)
{
    hash_string(hash, reference->name);
    if (reference->kind == REFERENCE_INSTANCE)
        return;
    hash_pair(hash, reference->field ? name_hash(reference->field) : 0,
              (uint64_t)reference->seconds);
    value_hash(hash, reference->detail);
}

static void hash_number(Hash *hash, uint64_t head, Number number)
{
    bool is_wide = number.units != (int64_t)number.units;
    hash_pair(hash, head | (uint64_t)number.scale << 16 | (uint64_t)is_wide << 15,
              (uint64_t)number.units);
    if (is_wide)
        hash_word(hash, (uint64_t)(number.units >> 64));
}

void value_hash(Hash *hash, const Value *value)
{
    if (!value)
        value = value_null();
    uint64_t head = value->kind | (uint64_t)value->origin << 8;
    if (has_serial(value))
        head |= (uint64_t)value->serial << 32;
    switch ((ValueKind)value->kind) {
    case VALUE_NULL:
    case VALUE_BOOL:
        hash_pair(hash, head, value->kind == VALUE_BOOL && value->truth);
        break;
    case VALUE_NUMBER:
        hash_number(hash, head, value->number);
        break;
    case VALUE_TEXT:
        hash_word(hash, head);
        hash_bytes(hash, value->text, value->length);
        break;
    case VALUE_LIST:
        hash_pair(hash, head, value->list.count);
        EACH (item, value->list)
            value_hash(hash, *item);
        break;
    case VALUE_OBJECT:
        hash_word(hash, head);
        hash_members(hash, value->object);
        break;
    case VALUE_REFERENCE:
        hash_pair(hash, head, value->reference->kind);
        hash_reference(hash, value->reference);
        break;
    }
}
