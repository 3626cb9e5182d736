/* Reads one step by its form. */
#include "base/instant.h"
#include "suite/reader.h"

#include <string.h>

static const char *read_local_name(SuiteReader *reader, const Value *document, const char *key)
{
    Name name = reader_name(reader, document, key);
    if (!scenario_name_is_valid(name))
        reader_refuse(reader, "InvalidSuite", "`%s` is not lower-case words joined by hyphens",
                      name);
    return name;
}

static int64_t read_duration(SuiteReader *reader, const Value *document, const char *key)
{
    const char *text = reader_text(reader, document, key);
    Number number;
    int64_t seconds;
    if (duration_parse(text, strlen(text), &number) && number_to_int64(number, &seconds) &&
        seconds > 0 && seconds <= UINT32_MAX)
        return seconds;
    reader_refuse(reader, "InvalidSuite", "`%s` must be a positive duration, such as PT5S", key);
    return 0;
}

static void read_member(SuiteReader *reader, const Value *document, const FormMember *member,
                        Step *step)
{
    const char *key = member->key;
    const Value *value = value_get(document, key);
    switch (member->slot) {
    case SLOT_COMMAND:
    case SLOT_EVENT:
    case SLOT_ERROR:
    case SLOT_VIEW:
    case SLOT_ESTABLISHED_ENTITY:
        step->subject = reader_name(reader, document, key);
        break;
    case SLOT_OUTCOME:
        reader_object(reader, value, key, "command outcome");
        step->subject = reader_name(reader, value, "command");
        step->qualifier = reader_name(reader, value, "outcome");
        break;
    case SLOT_ACTOR_OR_NULL:
        step->qualifier = value->kind == VALUE_NULL ? NULL : reader_name(reader, document, key);
        break;
    case SLOT_ACTOR:
    case SLOT_BINDING:
    case SLOT_QUALIFIER:
        step->qualifier = reader_name(reader, document, key);
        break;
    case SLOT_ENTITY:
        step->entity = reader_name(reader, document, key);
        break;
    case SLOT_INSTANCE:
        step->instance = read_local_name(reader, document, key);
        break;
    case SLOT_VALUES_FORMS:
        step->values = read_forms(reader, value, key);
        break;
    case SLOT_VALUES_PLAIN:
        step->values = reader_kind(reader, value, key, VALUE_OBJECT);
        break;
    case SLOT_EXTRA_FORMS:
        step->extra = read_forms(reader, value, key);
        break;
    case SLOT_EXTRA_FORM:
        step->extra = read_form(reader, value);
        break;
    case SLOT_EXTRA_OBJECT:
        step->extra = reader_kind(reader, value, key, VALUE_OBJECT);
        break;
    case SLOT_EXTRA_PLAIN:
        step->extra = value;
        break;
    case SLOT_SHAPE:
        step->shape = read_shape(reader, value);
        break;
    case SLOT_EXPECTATION:
        step->expectation = read_expectation(reader, value);
        break;
    case SLOT_UNPUBLISHED:
        step->names = reader_names(reader, document, key);
        break;
    case SLOT_NATURAL:
    case SLOT_POSITIVE:
        step->number =
            reader_integer(reader, document, key, member->slot == SLOT_POSITIVE, UINT32_MAX);
        break;
    case SLOT_OFFSET:
        step->number = reader_integer(reader, document, key, -LONGEST_OFFSET, LONGEST_OFFSET);
        break;
    case SLOT_DURATION:
        step->number = read_duration(reader, document, key);
        break;
    case SLOT_FLAG:
        step->flag = reader_kind(reader, value, key, VALUE_BOOL) && value->truth;
        break;
    case SLOT_DETAIL:
        reader_kind(reader, value, key, VALUE_OBJECT);
        step->detail = document;
        break;
    }
}

static bool form_has(const StepForm *form, const char *key)
{
    for (const FormMember *member = form->members; member->key; member++)
        if (strcmp(member->key, key) == 0)
            return true;
    return strcmp(key, "step") == 0;
}

static void read_members(SuiteReader *reader, const Value *document, const StepForm *form,
                         Step *step)
{
    EACH (member, document->object)
        if (!form_has(form, member->name))
            reader_refuse(reader, "UnknownField", "`%s` has no member `%s`", form->tag,
                          member->name);
    for (const FormMember *member = form->members; member->key; member++) {
        const Value *value = value_get(document, member->key);
        if (!value && !member->is_optional)
            reader_refuse(reader, "MissingField", "`%s` lacks `%s`", form->tag, member->key);
        else if (!member->is_optional || !value_is_absent(value))
            read_member(reader, document, member, step);
    }
}

static void check_mappings(SuiteReader *reader, const Value *response)
{
    const Value *mappings = value_get(response, "mappings");
    reader_name(reader, response, "event");
    if (reader_kind(reader, mappings, "mappings", VALUE_OBJECT))
        EACH (mapping, mappings->object)
            reader_kind(reader, mapping->value, mapping->name, VALUE_TEXT);
}

static void check_timer(SuiteReader *reader, const Value *check)
{
    reader_name(reader, check, "binding");
    reader_kind(reader, value_get(check, "mapping"), "mapping", VALUE_OBJECT);
}

static void check_reading(SuiteReader *reader, const Value *reading)
{
    reader_name(reader, reading, "event");
    reader_name(reader, reading, "field");
}

/* The members that the runner relies on. These objects grow with each version, so stay open. */
static const struct {
    StepKind kind;
    const char *key;
    const char *members;
    void (*check)(SuiteReader *reader, const Value *detail);
} details[] = {
    {STEP_SNAPSHOT_COMPLETE_SUBJECT, "shape", "identity_field fields declarations ...", NULL},
    {STEP_EXPECT_DIRECT_RESPONSE, "response", "command fields declarations ...", NULL},
    {STEP_EXPECT_RESPONSE_PAYLOAD, "response", "command outcome fields ...", check_mappings},
    {STEP_CAPTURE_COMMAND_RESULT, "capture", "snapshot origin replay fields ...", NULL},
    {STEP_EXPECT_REPLAY_RESULT, "capture", "snapshot origin replay fields ...", NULL},
    {STEP_RESOLVE_FIXTURES, "fixtures", "fields declarations ...", NULL},
    {STEP_CHECK_PERIODIC, "check", "command periodic fixture ...", check_timer},
    {STEP_EXPECT_READING_ORDER, "left", "occurrence contract ...", check_reading},
    {STEP_EXPECT_READING_ORDER, "right", "occurrence contract ...", check_reading},
};

static void check_detail(SuiteReader *reader, const Step *step)
{
    for (size_t i = 0; i < COUNT_OF(details); i++) {
        const Value *detail = value_get(step->detail, details[i].key);
        if (details[i].kind == step->kind &&
            reader_object(reader, detail, details[i].key, details[i].members) && details[i].check)
            details[i].check(reader, detail);
    }
}

static void check_payload_fits_shape(SuiteReader *reader, const Step *step)
{
    if (!step->shape || !step->values)
        return;
    EACH (leaf, step->shape->leaves) {
        const Value *value = value_member(step->values, leaf->path);
        if (!value_is_absent(value) && value->is_plain && !leaf_admits(leaf, value))
            reader_refuse(reader, "InvalidSuite", "`%s` contradicts the step's own shape",
                          leaf->path);
    }
}

Step read_step(SuiteReader *reader, const Value *document)
{
    reader_object(reader, document, "step", "step ...");
    Name tag = reader_name(reader, document, "step");
    const StepForm *form = step_form_named(tag);
    if (!form || reader->has_refused)
        return (Step){.kind = STEP_UNKNOWN, .subject = tag, .detail = document};

    Step step = {.kind = form->kind};
    reader_admits(reader, form->version, tag);
    read_members(reader, document, form, &step);
    if (step.kind == STEP_EXECUTE_COMMAND && !step.values && form_has(form, "input"))
        step.values = value_object(reader->arena, (Members){0});
    if (step.kind == STEP_EXPECT_EVENT)
        step.flag = reader->version < VERSION_EVENT_CLAIMS;
    if (step.detail)
        check_detail(reader, &step);
    check_payload_fits_shape(reader, &step);
    if (!reader->has_refused)
        reader_admits(reader, step_version(&step), "what this step holds");
    return step;
}
