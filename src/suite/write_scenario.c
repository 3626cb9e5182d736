#include "suite/write_scenario.h"

#include "base/json.h"
#include "suite/form.h"
#include "suite/members.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum { SCENARIO_DEPTH = 2, MEMBER_DEPTH, ITEM_DEPTH };
/* Past this, the texts of steps are forgotten, so that memory does not grow with the suite. */
#define MOST_HELD ((size_t)2 << 20)

typedef LIST(Subject) Subjects;

/* What one step is written as: any number of items of `steps`, each after a comma. */
typedef struct StepText {
    const char *bytes;
    size_t length;
    uint32_t count;
    Subjects cited;
} StepText;

typedef struct Writer {
    SuiteWriter *kept;
    Arena *arena;
    Names events;
    bool uses_shorthand;
    Subjects cited; /* by the step being spelled */
    /* Of the scenario being written. */
    uint32_t step_count;
    Values absent_events;
    Values unpublished_events;
    Subjects source;
    Map in_source;
} Writer;

static Members tagged(Arena *arena, const char *key, const char *tag)
{
    Members members = {0};
    members_add_text(arena, &members, key, tag);
    return members;
}

static const Value *reference_form(Arena *arena, const Reference *reference)
{
    if (reference->detail)
        return reference->detail;
    Members form = {0};
    switch (reference->kind) {
    case REFERENCE_INSTANCE:
        form = tagged(arena, "kind", "instance");
        members_add_text(arena, &form, "instance", reference->name);
        break;
    case REFERENCE_OBSERVED:
        form = tagged(arena, "kind", "observed");
        members_add_text(arena, &form, "event", reference->name);
        members_add_text(arena, &form, "field", reference->field);
        break;
    case REFERENCE_FIXTURE:
        form = tagged(arena, "kind", "fixture");
        members_add_text(arena, &form, "fixture", reference->name);
        break;
    case REFERENCE_NOW_OFFSET:
        form = tagged(arena, "kind", "now_offset");
        members_add(arena, &form, "seconds", value_integer(arena, reference->seconds));
        break;
    case REFERENCE_AWAITED:
        form = tagged(arena, "kind", "awaited");
        members_add_text(arena, &form, "field", reference->field);
        break;
    }
    return value_object(arena, form);
}

static const Value *value_forms(Arena *arena, const Value *fields);

static const Value *value_form(Arena *arena, const Value *value)
{
    if (value->kind == VALUE_REFERENCE)
        return reference_form(arena, value->reference);
    Members form;
    if (value->kind == VALUE_LIST && !value->is_plain) {
        Values items = {0};
        EACH (item, value->list)
            PUSH(arena, items, value_form(arena, *item));
        form = tagged(arena, "kind", "list");
        members_add(arena, &form, "items", value_list(arena, items));
    } else if (value->kind == VALUE_OBJECT && !value->is_plain) {
        form = tagged(arena, "kind", "members");
        members_add(arena, &form, "members", value_forms(arena, value));
    } else {
        form = tagged(arena, "kind", "literal");
        members_add(arena, &form, "value", value);
    }
    return value_object(arena, form);
}

static const Value *value_forms(Arena *arena, const Value *fields)
{
    Members forms = {0};
    if (fields)
        EACH (field, fields->object)
            PUSH(arena, forms, (Member){field->name, value_form(arena, field->value)});
    return value_object(arena, forms);
}

static const Value *shape_document(Arena *arena, const Shape *shape)
{
    Members leaves = {0};
    EACH (leaf, shape->leaves) {
        bool is_primitive = leaf->holds <= TYPE_JSON;
        Members item = tagged(arena, "holds", is_primitive ? "primitive" : holds_word(leaf->holds));
        if (is_primitive)
            members_add_text(arena, &item, "kind", holds_word(leaf->holds));
        if (leaf->holds == TYPE_ENUM)
            members_add(arena, &item, "variants", value_strings(arena, leaf->variants));
        if (leaf->is_optional)
            members_add(arena, &item, "optional", value_bool(true));
        members_add_text(arena, &item, "presence", presence_word(leaf->presence));
        members_add(arena, &leaves, leaf->path, value_object(arena, item));
    }
    return value_object(arena, leaves);
}

static const Value *order_document(Arena *arena, SortKeys order)
{
    Strings keys = {0};
    EACH (key, order)
        PUSH(arena, keys, arena_format(arena, "%s %s", key->name, key->descends ? "desc" : "asc"));
    return value_strings(arena, keys);
}

static const Value *position_document(Arena *arena, int64_t position)
{
    if (position <= 0)
        return value_object(arena, tagged(arena, "row", position == LAST_ROW ? "last" : "first"));
    Members members = tagged(arena, "row", "nth");
    members_add(arena, &members, "index", value_integer(arena, position));
    return value_object(arena, members);
}

static const Value *expectation_document(Arena *arena, const Expectation *expectation)
{
    Members members = tagged(arena, "expect", expectation_word(expectation->kind));
    switch (expectation->kind) {
    case EXPECT_CONTAINS:
    case EXPECT_EXCLUDES:
        members_add(arena, &members, "fields", value_forms(arena, expectation->fields));
        break;
    case EXPECT_SATISFIES:
        members_add(arena, &members, "predicate", expectation->document);
        break;
    case EXPECT_COUNTS:
        if (expectation->at_least != NO_BOUND)
            members_add(arena, &members, "at_least", value_integer(arena, expectation->at_least));
        if (expectation->at_most != NO_BOUND)
            members_add(arena, &members, "at_most", value_integer(arena, expectation->at_most));
        break;
    case EXPECT_AT:
        members_add(arena, &members, "position", position_document(arena, expectation->position));
        if (expectation->fields && expectation->fields->object.count)
            members_add(arena, &members, "fields", value_forms(arena, expectation->fields));
        members_add(arena, &members, "order_by", order_document(arena, expectation->order));
        break;
    case EXPECT_RANKED:
        members_add(arena, &members, "order_by", order_document(arena, expectation->order));
        break;
    case EXPECT_CHANGED_BY:
    case EXPECT_PAGE:
    case EXPECT_VALUE_INVARIANTS:
        EACH (member, expectation->document->object)
            if (!string_equal(member->name, "expect"))
                PUSH(arena, members, *member);
        break;
    }
    return value_object(arena, members);
}

static const Value *subject_name(Arena *arena, Subject subject)
{
    if (!subject_owner_key(subject.kind))
        return value_text(arena, subject.name);
    Members members = tagged(arena, subject_owner_key(subject.kind), subject.name);
    members_add_text(arena, &members, subject_kind_word(subject.kind), subject.member);
    return value_object(arena, members);
}

/* The name as a step spells it. Naming it makes it a source of the scenario. */
static const Value *cite(Writer *writer, SubjectKind kind, Name name, Name member)
{
    if (!name)
        return NULL;
    Subject subject = {kind, name, member};
    PUSH(writer->arena, writer->cited, subject);
    return subject_name(writer->arena, subject);
}

static Names other_events(const Writer *writer, Names except)
{
    Names others = {0};
    EACH (event, writer->events)
        if (!strings_contain(except, *event))
            PUSH(writer->arena, others, *event);
    return others;
}

static void add_shorthand(Writer *writer, Values *list, const char *index_key, Names except)
{
    Arena *arena = writer->arena;
    UNSHARE(arena, except);
    strings_sort_unique(&except);
    Members item = {0};
    members_add(arena, &item, index_key, value_integer(arena, writer->step_count));
    members_add(arena, &item, "except", value_strings(arena, except));
    PUSH(arena, *list, value_object(arena, item));
}

static bool abridges_unpublished(const Writer *writer, const Step *step)
{
    return writer->uses_shorthand && step->kind == STEP_EXPECT_NOT_GRANTED && step->flag;
}

static const Value *unpublished_document(Writer *writer, const Step *step)
{
    if (abridges_unpublished(writer, step))
        return NULL;
    Names events = step->flag ? other_events(writer, step->names) : step->names;
    Values names = {0};
    EACH (event, events)
        PUSH(writer->arena, names, cite(writer, SUBJECT_EVENT, *event, NULL));
    return value_list(writer->arena, names);
}

static const Value *member_document(Writer *writer, const Step *step, const FormMember *member)
{
    Arena *arena = writer->arena;
    switch (member->slot) {
    case SLOT_COMMAND:
        return cite(writer, SUBJECT_COMMAND, step->subject, NULL);
    case SLOT_EVENT:
        return cite(writer, SUBJECT_EVENT, step->subject, NULL);
    case SLOT_ERROR:
        return cite(writer, SUBJECT_ERROR, step->subject, NULL);
    case SLOT_VIEW:
        return cite(writer, SUBJECT_VIEW, step->subject, NULL);
    case SLOT_ESTABLISHED_ENTITY:
        return cite(writer, SUBJECT_ENTITY, step->subject, NULL);
    case SLOT_OUTCOME:
        return cite(writer, SUBJECT_OUTCOME, step->subject, step->qualifier);
    case SLOT_ACTOR:
        return cite(writer, SUBJECT_ACTOR, step->qualifier, NULL);
    case SLOT_ACTOR_OR_NULL:
        return step->qualifier ? cite(writer, SUBJECT_ACTOR, step->qualifier, NULL) : value_null();
    case SLOT_BINDING:
        return cite(writer, SUBJECT_BINDING, step->qualifier, NULL);
    case SLOT_QUALIFIER:
        return value_text(arena, step->qualifier);
    case SLOT_ENTITY:
        return cite(writer, SUBJECT_ENTITY, step->entity, NULL);
    case SLOT_INSTANCE:
        return value_text(arena, step->instance);
    case SLOT_VALUES_FORMS:
        return value_forms(arena, step->values);
    case SLOT_VALUES_PLAIN:
        return step->values ? step->values : value_object(arena, (Members){0});
    case SLOT_EXTRA_FORMS:
        return value_forms(arena, step->extra);
    case SLOT_EXTRA_FORM:
        return value_form(arena, step->extra);
    case SLOT_EXTRA_OBJECT:
        return step->extra ? step->extra : value_object(arena, (Members){0});
    case SLOT_EXTRA_PLAIN:
        return step->extra;
    case SLOT_SHAPE:
        return step->shape ? shape_document(arena, step->shape) : NULL;
    case SLOT_EXPECTATION:
        return expectation_document(arena, step->expectation);
    case SLOT_UNPUBLISHED:
        return unpublished_document(writer, step);
    case SLOT_NATURAL:
    case SLOT_OFFSET:
        return value_integer(arena, step->number);
    case SLOT_POSITIVE:
        return step->number ? value_integer(arena, step->number) : NULL;
    case SLOT_DURATION:
        return step->number
                   ? value_text(arena, arena_format(arena, "PT%lldS", (long long)step->number))
                   : NULL;
    case SLOT_FLAG:
        return step->flag ? value_bool(true) : NULL;
    case SLOT_DETAIL:
        return value_get(step->detail, member->key);
    }
    abort();
}

static bool is_empty(const Value *value)
{
    return !value || (value->kind == VALUE_OBJECT && !value->object.count) ||
           (value->kind == VALUE_LIST && !value->list.count);
}

static const Value *step_document(Writer *writer, const Step *step)
{
    assert(step_is_writable(step));
    if (step->kind == STEP_UNKNOWN)
        return step->detail;
    const StepForm *form = step_form(step);
    Members members = tagged(writer->arena, "step", form->tag);
    for (const FormMember *member = form->members; member->key; member++) {
        const Value *value = member_document(writer, step, member);
        if (!member->is_optional || !is_empty(value))
            members_add(writer->arena, &members, member->key, value);
    }
    return value_object(writer->arena, members);
}

static void spell_step(Writer *writer, const Step *step, Text *text, uint32_t *count)
{
    if (step->kind != STEP_EXPECT_NO_OTHER_EVENT) {
        text_add_char(text, ',');
        json_start_line(text, ITEM_DEPTH);
        json_write_nested(text, step_document(writer, step), ITEM_DEPTH);
        ++*count;
    } else if (!writer->uses_shorthand) {
        Names others = other_events(writer, step->names);
        EACH (event, others)
            spell_step(writer, &(Step){.kind = STEP_EXPECT_NO_EVENT, .subject = *event}, text,
                       count);
    }
}

static const StepText *step_text(Writer *writer, const Step *step)
{
    SuiteWriter *kept = writer->kept;
    Hash content = {.high = writer->uses_shorthand};
    step_hash(&content, step);
    const StepText *known = map_get_hash(&kept->steps, content);
    if (known)
        return known;
    StepText *spelled = NEW(&kept->memory, StepText);
    Text text = {.arena = writer->arena};
    writer->cited = (Subjects){0};
    spell_step(writer, step, &text, &spelled->count);
    spelled->bytes = arena_copy(&kept->memory, text.bytes, text.length);
    spelled->length = text.length;
    spelled->cited = writer->cited;
    UNSHARE(&kept->memory, spelled->cited);
    kept->held += sizeof *spelled + text.length;
    map_put_hash(&kept->memory, &kept->steps, content, spelled);
    return spelled;
}

/* Names are interned, so this leaves few repeats to be sorted out. */
static void add_source(Writer *writer, const Subject *subject)
{
    Hash key = {(uintptr_t)subject->name,
                (uint64_t)(uintptr_t)subject->member << 4 | subject->kind};
    if (map_get_hash(&writer->in_source, key))
        return;
    map_put_hash(writer->arena, &writer->in_source, key, subject);
    PUSH(writer->arena, writer->source, *subject);
}

static const StepText *add_step(Writer *writer, const Step *step)
{
    if (abridges_unpublished(writer, step))
        add_shorthand(writer, &writer->unpublished_events, "step", step->names);
    if (writer->uses_shorthand && step->kind == STEP_EXPECT_NO_OTHER_EVENT)
        add_shorthand(writer, &writer->absent_events, "before", step->names);
    const StepText *text = step_text(writer, step);
    writer->step_count += text->count;
    EACH (subject, text->cited)
        add_source(writer, subject);
    return text;
}

static int compare_subjects(const void *left_item, const void *right_item, void *context)
{
    (void)context;
    const Subject *left = left_item;
    const Subject *right = right_item;
    if (left->kind != right->kind)
        return left->kind < right->kind ? -1 : 1;
    int order = strcmp(left->name, right->name);
    return order || !subject_owner_key(left->kind) ? order : strcmp(left->member, right->member);
}

static const Value *source_list(Writer *writer)
{
    Arena *arena = writer->arena;
    SORT(writer->source, compare_subjects, NULL);
    Values items = {0};
    EACH (subject, writer->source) {
        if (items.count && compare_subjects(subject - 1, subject, NULL) == 0)
            continue;
        Members item = tagged(arena, "kind", subject_kind_word(subject->kind));
        members_add(arena, &item, "name", subject_name(arena, *subject));
        PUSH(arena, items, value_object(arena, item));
    }
    return value_list(arena, items);
}

static const char *fitted_purpose(Arena *arena, const Scenario *scenario)
{
    const char *rest = scenario->purpose && *scenario->purpose ? scenario->purpose : scenario->id;
    Text purpose = {.arena = arena};
    for (unsigned count = 1; *rest && count <= PURPOSE_LIMIT; count++) {
        uint32_t scalar = utf8_next(&rest);
        if (count == PURPOSE_LIMIT && *rest)
            scalar = 0x2026; /* an ellipsis */
        text_add_scalar(&purpose, scalar_is_control(scalar) ? ' ' : scalar);
    }
    return text_string(&purpose);
}

static void write_key(Text *out, const char *key)
{
    json_start_line(out, MEMBER_DEPTH);
    json_write_string(out, key, strlen(key));
    text_add(out, ": ");
}

static void write_member(Text *out, const char *key, const Value *value)
{
    if (!value)
        return;
    write_key(out, key);
    json_write_nested(out, value, MEMBER_DEPTH);
    text_add_char(out, ',');
}

static void write_steps(Text *out, const StepText *const *texts, uint32_t count)
{
    write_key(out, "steps");
    size_t opening = out->length;
    for (uint32_t i = 0; i < count; i++)
        text_add_bytes(out, texts[i]->bytes, texts[i]->length);
    if (out->length == opening) {
        text_add(out, "[],");
        return;
    }
    out->bytes[opening] = '['; /* in place of the first comma */
    json_start_line(out, MEMBER_DEPTH);
    text_add(out, "],");
}

static const Value *list_or_none(Arena *arena, Values items)
{
    return items.count ? value_list(arena, items) : NULL;
}

/* The members are in byte order, as in any canonical object. */
static void write_scenario(Text *out, Writer *writer, const Scenario *scenario)
{
    Arena *arena = writer->arena;
    EACH (subject, scenario->source)
        add_source(writer, subject);
    const StepText **texts = NEW_ARRAY(arena, const StepText *, scenario->steps.count);
    for (uint32_t i = 0; i < scenario->steps.count; i++)
        texts[i] = add_step(writer, &scenario->steps.items[i]);
    json_write_string(out, scenario->id, strlen(scenario->id));
    text_add(out, ": {");
    write_member(out, "absent_events", list_or_none(arena, writer->absent_events));
    write_member(out, "one_time_response", scenario->one_time_response);
    write_member(out, "purpose", value_text(arena, fitted_purpose(arena, scenario)));
    write_member(out, "source", source_list(writer));
    write_steps(out, texts, scenario->steps.count);
    write_member(out, "unpublished_events", list_or_none(arena, writer->unpublished_events));
    out->length--; /* the last comma */
    json_start_line(out, SCENARIO_DEPTH);
    text_add_char(out, '}');
}

void scenario_write(Text *out, SuiteWriter *writer, Names events, bool uses_shorthand,
                    const Scenario *scenario)
{
    if (writer->held > MOST_HELD) {
        arena_reset(&writer->memory);
        writer->steps = (Map){0};
        writer->held = 0;
    }
    arena_reset(&writer->scratch);
    write_scenario(out,
                   &(Writer){writer, &writer->scratch, events, .uses_shorthand = uses_shorthand},
                   scenario);
}
