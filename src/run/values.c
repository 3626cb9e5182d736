/* Resolves a step's references, and matches its fields against what a target answered. */
#include "load/load.h"
#include "run/runner.h"
#include "target/wire.h"

#include <stdlib.h>
#include <string.h>

const Value *run_seen(const Run *run, const char *event, int64_t n)
{
    EACH (occurrence, run->seen)
        if (string_equal(occurrence->event, event) && n-- == 0)
            return occurrence->payload;
    return NULL;
}

static const Value *bound(Run *run, const Value *value, const char *kind, const char *name)
{
    if (!value)
        check_broken(run, "no earlier step provides the %s `%s`", kind, name);
    return value;
}

static const Value *or_null(const Value *value)
{
    return value ? value : value_null();
}

static const Value *resolve_observed(Run *run, const Reference *reference)
{
    const Value *payload = bound(run, run_seen(run, reference->name, 0), "event", reference->name);
    if (!payload)
        return NULL;
    return reference->field ? or_null(field_at(payload, reference->field))
                            : run_project(run, reference->detail, payload);
}

static const Value *resolve_reference(Run *run, const Reference *reference)
{
    switch (reference->kind) {
    case REFERENCE_INSTANCE:
        return bound(run, map_get_string(&run->instances, reference->name), "instance",
                     reference->name);
    case REFERENCE_OBSERVED:
        return resolve_observed(run, reference);
    case REFERENCE_FIXTURE:
        return bound(run, value_get(run->fixtures, reference->name), "fixture", reference->name);
    case REFERENCE_NOW_OFFSET:
        return value_text(run->arena,
                          wire_instant(run->arena, run_anchor(run) + reference->seconds));
    case REFERENCE_AWAITED:
        return bound(run, run->awaited ? or_null(field_at(run->awaited, reference->field)) : NULL,
                     "awaited input", reference->field);
    }
    abort();
}

const Value *run_resolve(Run *run, const Value *value)
{
    if (value->is_plain)
        return value;
    if (value->kind == VALUE_REFERENCE)
        return resolve_reference(run, value->reference);
    if (value->kind == VALUE_LIST) {
        Values items = value->list;
        UNSHARE(run->arena, items);
        EACH (item, items) {
            *item = run_resolve(run, *item);
            if (!*item)
                return NULL;
        }
        return value_list(run->arena, items);
    }
    if (value->kind != VALUE_OBJECT)
        return value;
    Members members = value->object;
    UNSHARE(run->arena, members);
    EACH (member, members) {
        member->value = run_resolve(run, member->value);
        if (!member->value)
            return NULL;
    }
    return value_object(run->arena, members);
}

const Value *run_resolve_fields(Run *run, const Value *fields)
{
    static const Value no_fields = {.kind = VALUE_OBJECT, .is_plain = true};
    return fields ? run_resolve(run, fields) : &no_fields;
}

static const Value *child_at(const Value *parent, const char *segment, size_t length)
{
    if (parent->kind == VALUE_OBJECT)
        EACH (member, parent->object)
            if (strncmp(member->name, segment, length) == 0 && !member->name[length])
                return member->value;
    if (parent->kind != VALUE_LIST || !length || strspn(segment, "0123456789") != length)
        return NULL;
    unsigned long index = strtoul(segment, NULL, 10);
    return index < parent->list.count ? parent->list.items[index] : NULL;
}

const Value *field_at(const Value *object, const char *key)
{
    /* Most keys are interned, so this finds them by address. */
    const Value *found = value_member(object, key);
    if (found)
        return found;
    for (found = object; found; key++) {
        size_t length = strcspn(key, ".");
        found = child_at(found, key, length);
        key += length;
        if (!*key)
            break;
    }
    return found;
}

const Pred *run_predicate(Run *run, const Value *document)
{
    Diags unwanted = {.arena = run->arena};
    return document ? load_row_predicate(run->arena, document, NULL, &unwanted) : NULL;
}

Truth test_named(Run *run, const Pred *predicate, const char *name, const Value *value)
{
    Members members = {0};
    if (name) {
        members_add(run->arena, &members, name, value);
        value = value_object(run->arena, members);
    }
    return eval_pred(&(Env){.arena = run->arena, .value = value}, predicate);
}

const char *fields_mismatch(const Value *expected, const Value *actual)
{
    /* Both mostly follow the declared order, so a wide row is compared in one pass. */
    Members held = actual && actual->kind == VALUE_OBJECT ? actual->object : (Members){0};
    uint32_t next = 0;
    EACH (field, expected->object) {
        while (next < held.count && held.items[next].name != field->name)
            next++;
        const Value *value = next < held.count ? held.items[next].value : NULL;
        if (!value_equal(field->value, value ? value : field_at(actual, field->name)))
            return field->name;
    }
    return NULL;
}
