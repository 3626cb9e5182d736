#include "suite/write_scenario.h"

#include "base/json.h"
#include "model/spelling.h"
#include "suite/form.h"
#include "suite/members.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum { SCENARIO_DEPTH = 2, MEMBER_DEPTH, ITEM_DEPTH };

typedef LIST(Subject) Subjects;

/* What one step is written as: any number of items of `steps`, each after a comma. */
typedef struct StepText {
    Piece items;
    uint32_t count;
    Subjects cited;
} StepText;

typedef struct Writer {
    Speller *speller;
    Arena *arena;   /* scratch */
    Arena *glue;    /* for the pieces that no other scenario shares */
    Subjects cited; /* by the step being spelled */
    /* Of the scenario being written. */
    uint32_t step_count;
    Values absent_events;
    Values unpublished_events;
    Subjects source;
    Map in_source;
    Pieces pieces;
    Text pending; /* since the last piece */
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
        members_add(arena, &members, "order_by", ranking_document(arena, expectation->order));
        break;
    case EXPECT_RANKED:
        members_add(arena, &members, "order_by", ranking_document(arena, expectation->order));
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
    EACH (event, writer->speller->events)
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
    return writer->speller->abridges && step->kind == STEP_EXPECT_NOT_GRANTED && step->flag;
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

static void spell_item(Text *text, const Value *item)
{
    text_add_char(text, ',');
    json_start_line(text, ITEM_DEPTH);
    json_write_nested(text, item, ITEM_DEPTH);
}

static Piece held(Speller *speller, Text text)
{
    speller->held += text.length;
    return (Piece){arena_copy(speller->arena, text.bytes, text.length), text.length};
}

static void spell_step(Writer *writer, const Step *step, Text *text, uint32_t *count)
{
    if (step->kind != STEP_EXPECT_NO_OTHER_EVENT) {
        spell_item(text, step_document(writer, step));
        ++*count;
    } else if (!writer->speller->abridges) {
        Names others = other_events(writer, step->names);
        EACH (event, others)
            spell_step(writer, &(Step){.kind = STEP_EXPECT_NO_EVENT, .subject = *event}, text,
                       count);
    }
}

static const StepText *step_text(Writer *writer, const Step *step)
{
    Speller *speller = writer->speller;
    Hash content = {0};
    step_hash(&content, step);
    StepText *spelled = map_get_hash(&speller->steps, content);
    if (spelled)
        return spelled;
    spelled = NEW(speller->arena, StepText);
    Text text = {.arena = writer->arena};
    writer->cited = (Subjects){0};
    spell_step(writer, step, &text, &spelled->count);
    spelled->items = held(speller, text);
    spelled->cited = writer->cited;
    UNSHARE(speller->arena, spelled->cited);
    map_put_hash(speller->arena, &speller->steps, content, spelled);
    return spelled;
}

static Hash subject_key(const Subject *subject)
{
    return (Hash){(uintptr_t)subject->name,
                  (uint64_t)(uintptr_t)subject->member << 4 | subject->kind};
}

/* Names are interned, so this leaves few repeats to be sorted out. */
static void add_source(Writer *writer, const Subject *subject)
{
    Hash key = subject_key(subject);
    if (map_get_hash(&writer->in_source, key))
        return;
    map_put_hash(writer->arena, &writer->in_source, key, subject);
    PUSH(writer->arena, writer->source, *subject);
}

static Piece add_step(Writer *writer, const Step *step)
{
    if (abridges_unpublished(writer, step))
        add_shorthand(writer, &writer->unpublished_events, "step", step->names);
    if (writer->speller->abridges && step->kind == STEP_EXPECT_NO_OTHER_EVENT)
        add_shorthand(writer, &writer->absent_events, "before", step->names);
    const StepText *text = step_text(writer, step);
    writer->step_count += text->count;
    EACH (subject, text->cited)
        add_source(writer, subject);
    return text->items;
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

static Piece source_item(Writer *writer, const Subject *subject)
{
    Speller *speller = writer->speller;
    const Piece *known = map_get_hash(&speller->sources, subject_key(subject));
    if (known)
        return *known;
    Members item = tagged(writer->arena, "kind", subject_kind_word(subject->kind));
    members_add(writer->arena, &item, "name", subject_name(writer->arena, *subject));
    Text text = {.arena = writer->arena};
    spell_item(&text, value_object(writer->arena, item));
    Piece spelled = held(speller, text);
    map_put_hash(speller->arena, &speller->sources, subject_key(subject),
                 CLONE(speller->arena, Piece, &spelled));
    return spelled;
}

static Pieces source_items(Writer *writer)
{
    SORT(writer->source, compare_subjects, NULL);
    Pieces items = {0};
    EACH (subject, writer->source)
        if (!items.count || compare_subjects(subject - 1, subject, NULL) != 0)
            PUSH(writer->arena, items, source_item(writer, subject));
    return items;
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

static void end_piece(Writer *writer)
{
    Text *pending = &writer->pending;
    PUSH(writer->arena, writer->pieces,
         (Piece){arena_copy(writer->glue, pending->bytes, pending->length), pending->length});
    pending->length = 0;
}

static void write_list(Writer *writer, const char *key, Pieces items)
{
    write_key(&writer->pending, key);
    text_add_char(&writer->pending, '[');
    if (items.count) {
        end_piece(writer);
        /* No comma comes before the first. */
        items.items[0] = (Piece){items.items[0].bytes + 1, items.items[0].length - 1};
        EACH (item, items)
            PUSH(writer->arena, writer->pieces, *item);
        json_start_line(&writer->pending, MEMBER_DEPTH);
    }
    text_add(&writer->pending, "],");
}

static const Value *list_or_none(Arena *arena, Values items)
{
    return items.count ? value_list(arena, items) : NULL;
}

/* The members are in byte order, as in any canonical object. */
static Pieces spell_scenario(Writer *writer, const Scenario *scenario)
{
    Arena *arena = writer->arena;
    EACH (subject, scenario->source)
        add_source(writer, subject);
    Pieces steps = {0};
    EACH (step, scenario->steps) {
        Piece items = add_step(writer, step);
        if (items.length)
            PUSH(arena, steps, items);
    }
    Text *out = &writer->pending;
    *out = (Text){.arena = arena};
    json_write_string(out, scenario->id, strlen(scenario->id));
    text_add(out, ": {");
    write_member(out, "absent_events", list_or_none(arena, writer->absent_events));
    write_member(out, "one_time_response", scenario->one_time_response);
    write_member(out, "purpose", value_text(arena, fitted_purpose(arena, scenario)));
    write_list(writer, "source", source_items(writer));
    write_list(writer, "steps", steps);
    write_member(out, "unpublished_events", list_or_none(arena, writer->unpublished_events));
    out->length--; /* the last comma */
    json_start_line(out, SCENARIO_DEPTH);
    text_add_char(out, '}');
    end_piece(writer);
    return writer->pieces;
}

bool scenario_speaks_of_all_events(const Scenario *scenario)
{
    EACH (step, scenario->steps)
        if (step->kind == STEP_EXPECT_NO_OTHER_EVENT ||
            (step->kind == STEP_EXPECT_NOT_GRANTED && step->flag))
            return true;
    return false;
}

Pieces scenario_pieces(Speller *speller, Arena *scratch, const Scenario *scenario)
{
    return spell_scenario(&(Writer){speller, scratch, .glue = scratch}, scenario);
}

const Scenario *scenario_spelled(Speller *speller, Arena *scratch, const Scenario *scenario)
{
    Arena *arena = speller->arena;
    arena_reset(scratch);
    ScenarioText text = {spell_scenario(&(Writer){speller, scratch, .glue = arena}, scenario),
                         scenario_version(scenario), scenario_speaks_of_all_events(scenario)};
    UNSHARE(arena, text.pieces);
    Scenario spelled = {.id = arena_string(arena, scenario->id),
                        .content = scenario->content,
                        .text = CLONE(arena, ScenarioText, &text)};
    return CLONE(arena, Scenario, &spelled);
}
