#include "suite/form.h"

#include <string.h>

/* clang-format off */
#define MUST(key, slot) {key, SLOT_##slot, false}
#define MAY(key, slot) {key, SLOT_##slot, true}
#define FORM(kind, tag, version, ...) [STEP_##kind] = {tag, STEP_##kind, version, {__VA_ARGS__}}

/* Two kinds have a second spelling. */
enum { FORM_WITHOUT_INPUT = STEP_UNKNOWN + 1, FORM_EVENT_VALUES };

static const StepForm forms[] = {
    FORM(EXECUTE_COMMAND, "execute_command", 1, MUST("command", COMMAND), MAY("actor", ACTOR),
         MAY("input", VALUES_FORMS), MAY("caller", EXTRA_OBJECT)),
    [FORM_WITHOUT_INPUT] = {"execute_command_without_input", STEP_EXECUTE_COMMAND, 26,
        {MUST("command", COMMAND), MAY("actor", ACTOR), MAY("caller", EXTRA_OBJECT)}},
    FORM(CONFIGURE_EXTERNAL_OUTCOME, "configure_external_outcome", 1, MUST("force", OUTCOME),
         MAY("times", POSITIVE)),
    FORM(EXPECT_OUTCOME, "expect_outcome", 1, MUST("outcome", OUTCOME)),
    FORM(EXPECT_ERROR, "expect_error", 1, MUST("error", ERROR), MAY("fields", VALUES_PLAIN)),
    FORM(EXPECT_NO_ERROR, "expect_no_error", 10, {0}),
    FORM(EXPECT_EVENT, "expect_event", 1, MUST("event", EVENT), MAY("payload", VALUES_PLAIN),
         MAY("shape", SHAPE)),
    [FORM_EVENT_VALUES] = {"expect_event_values", STEP_EXPECT_EVENT, 18,
        {MUST("event", EVENT), MUST("payload", VALUES_FORMS), MAY("shape", SHAPE)}},
    FORM(EXPECT_NO_EVENT, "expect_no_event", 1, MUST("event", EVENT)),
    FORM(EXPECT_NO_EVENTS, "expect_no_events", 12, {0}),
    FORM(EXPECT_NO_OTHER_EVENT, NULL, 1, {0}),
    FORM(CAPTURE_INSTANCE, "capture_instance", 1, MUST("instance", INSTANCE),
         MUST("entity", ENTITY), MUST("event", EVENT), MUST("field", QUALIFIER)),
    FORM(ESTABLISH_ENTITY, "establish_entity", 6, MUST("instance", INSTANCE),
         MUST("entity", ESTABLISHED_ENTITY), MUST("identity", EXTRA_PLAIN),
         MUST("fields", VALUES_PLAIN), MUST("state", QUALIFIER)),
    FORM(EXPECT_NOT_GRANTED, "expect_not_granted", 26, MUST("actor", ACTOR_OR_NULL),
         MAY("unpublished", UNPUBLISHED)),
    FORM(READ_AS, "read_as", 34, MUST("actor", ACTOR_OR_NULL)),
    FORM(QUERY_VIEW, "query_view", 1, MUST("view", VIEW), MAY("params", VALUES_FORMS)),
    FORM(EXPECT_VIEW, "expect_view", 1, MUST("view", VIEW), MUST("expectation", EXPECTATION)),
    FORM(EVENTUALLY_VIEW, "eventually_view", 1, MUST("view", VIEW), MAY("params", VALUES_FORMS),
         MUST("expectation", EXPECTATION)),
    FORM(EVENTUALLY_EVENT, "eventually_event", 1, MUST("event", EVENT),
         MAY("payload", VALUES_PLAIN), MAY("shape", SHAPE)),
    FORM(SNAPSHOT_SUBJECT, "snapshot_subject", 10, MUST("view", VIEW),
         MUST("subject", VALUES_FORMS)),
    FORM(EXPECT_SUBJECT_UNCHANGED, "expect_subject_unchanged", 10, MUST("view", VIEW)),
    FORM(SNAPSHOT_COMPLETE_SUBJECT, "snapshot_complete_subject", 12, MUST("view", VIEW),
         MUST("subject", VALUES_FORMS), MUST("shape", DETAIL)),
    FORM(EXPECT_COMPLETE_SUBJECT_UNCHANGED, "expect_complete_subject_unchanged", 12,
         MUST("view", VIEW)),
    FORM(EXPECT_SUBJECT_ABSENT, "expect_subject_absent", 22, MUST("view", VIEW),
         MUST("subject", VALUES_FORMS)),
    FORM(SNAPSHOT_VIEW, "snapshot_view", 22, MUST("view", VIEW)),
    FORM(EXPECT_VIEW_UNCHANGED, "expect_view_unchanged", 22, MUST("view", VIEW)),
    FORM(REDELIVER_EVENT, "redeliver_event", 1, MUST("event", EVENT)),
    FORM(DELIVER_EVENT, "deliver_event", 30, MUST("event", EVENT), MUST("authority", QUALIFIER),
         MAY("payload", VALUES_PLAIN), MUST("context", EXTRA_OBJECT)),
    FORM(EXPECT_INVOCATION, "expect_invocation", 1, MUST("binding", BINDING),
         MUST("command", COMMAND), MAY("input", VALUES_FORMS), MAY("count", POSITIVE)),
    FORM(EXPECT_EVERY_INVOCATION, "expect_every_invocation", 30, MUST("binding", BINDING),
         MUST("command", COMMAND), MAY("selecting", EXTRA_FORMS), MUST("input", VALUES_FORMS)),
    FORM(EXPECT_NO_INVOCATION, "expect_no_invocation", 36, MUST("binding", BINDING),
         MUST("command", COMMAND), MAY("obligation", FLAG)),
    FORM(EXPECT_NO_PUBLICATION, "expect_no_publication", 36, MUST("event", EVENT)),
    FORM(EXPECT_PUBLICATION_COUNT, "expect_publication_count", 36, MUST("event", EVENT),
         MUST("count", NATURAL)),
    FORM(MARK_INSTANT, "mark_instant", 3, MUST("instant", QUALIFIER)),
    FORM(EXPECT_NOT_BEFORE, "expect_not_before", 3, MUST("instant", QUALIFIER),
         MUST("elapsed", NATURAL)),
    FORM(EXPECT_WITHIN, "expect_within", 3, MUST("instant", QUALIFIER), MUST("elapsed", NATURAL)),
    FORM(EXPECT_QUIET, "expect_quiet", 3, MUST("event", EVENT), MUST("instant", QUALIFIER),
         MUST("elapsed", NATURAL)),
    FORM(EXPECT_HALT, "expect_halt", 4, MUST("view", VIEW), MAY("params", VALUES_FORMS),
         MUST("after", POSITIVE)),
    FORM(EVENTUALLY_HALT, "eventually_halt", 4, MUST("view", VIEW), MAY("params", VALUES_FORMS),
         MUST("after", POSITIVE)),
    FORM(EXPECT_DIRECT_RESPONSE, "expect_direct_response", 28, MUST("response", DETAIL)),
    FORM(EXPECT_RESPONSE_PAYLOAD, "expect_response_payload", 8, MUST("response", DETAIL)),
    FORM(CAPTURE_COMMAND_RESULT, "capture_command_result", 12, MUST("capture", DETAIL)),
    FORM(EXPECT_REPLAY_RESULT, "expect_replay_result", 12, MUST("capture", DETAIL)),
    FORM(RESOLVE_FIXTURES, "resolve_fixtures", 18, MUST("fixtures", DETAIL)),
    FORM(HOLD_NOW, "hold_now", 50, MUST("seconds", OFFSET)),
    FORM(AWAIT_OUTCOME, "await_outcome", 52, MUST("command", COMMAND),
         MUST("instance", EXTRA_FORM), MUST("identity", QUALIFIER), MAY("within", DURATION),
         MAY("input", VALUES_FORMS), MAY("shape", SHAPE)),
    FORM(EXPECT_NOT_ISSUED, "expect_not_issued", 52, MUST("command", COMMAND),
         MUST("instance", EXTRA_FORM), MAY("within", DURATION), MAY("unpublished", UNPUBLISHED)),
    FORM(CHECK_PERIODIC, "check_periodic", 6, MUST("check", DETAIL)),
    FORM(EXPECT_READING_ORDER, "expect_reading_order", 6, MUST("left", DETAIL),
         MUST("right", DETAIL), MUST("order", QUALIFIER)),
    FORM(UNKNOWN, NULL, 1, {0}),
};
/* clang-format on */

const StepForm *step_form(const Step *step)
{
    if (step->kind == STEP_EXECUTE_COMMAND && !step->values)
        return &forms[FORM_WITHOUT_INPUT];
    if (step->kind == STEP_EXPECT_EVENT && step->values && !step->values->is_plain)
        return &forms[FORM_EVENT_VALUES];
    return &forms[step->kind];
}

const StepForm *step_form_named(const char *tag)
{
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        if (forms[i].tag && strcmp(forms[i].tag, tag) == 0)
            return &forms[i];
    return NULL;
}

const char *step_name(const Step *step)
{
    if (step->kind == STEP_UNKNOWN)
        return step->subject;
    if (step->kind == STEP_EXPECT_NO_OTHER_EVENT)
        return forms[STEP_EXPECT_NO_EVENT].tag;
    return step_form(step)->tag;
}

bool step_is_writable(const Step *step)
{
    for (const FormMember *member = step_form(step)->members; member->key; member++) {
        const Value *plain = NULL;
        if (member->slot == SLOT_VALUES_PLAIN)
            plain = step->values;
        else if (member->slot == SLOT_EXTRA_OBJECT || member->slot == SLOT_EXTRA_PLAIN)
            plain = step->extra;
        if (plain && !plain->is_plain)
            return false;
    }
    return true;
}

static const char *const expectation_words[] = {
    [EXPECT_CONTAINS] = "contains",
    [EXPECT_EXCLUDES] = "excludes",
    [EXPECT_SATISFIES] = "satisfies",
    [EXPECT_COUNTS] = "counts",
    [EXPECT_RANKED] = "ranked",
    [EXPECT_AT] = "at",
    [EXPECT_CHANGED_BY] = "changed_by",
    [EXPECT_PAGE] = "page",
    [EXPECT_VALUE_INVARIANTS] = "value_invariants",
};

static const char *const subject_kind_words[] = {
    [SUBJECT_DOMAIN] = "domain",   [SUBJECT_TYPE] = "type",
    [SUBJECT_ENTITY] = "entity",   [SUBJECT_COMMAND] = "command",
    [SUBJECT_OUTCOME] = "outcome", [SUBJECT_EVENT] = "event",
    [SUBJECT_ERROR] = "error",     [SUBJECT_VIEW] = "view",
    [SUBJECT_ACTOR] = "actor",     [SUBJECT_TRANSITION] = "transition",
    [SUBJECT_BINDING] = "binding", [SUBJECT_COMPONENT] = "component",
};

static const char *const holds_words[] = {
    [TYPE_STRING] = "string",
    [TYPE_BOOLEAN] = "boolean",
    [TYPE_INTEGER] = "integer",
    [TYPE_DECIMAL] = "decimal",
    [TYPE_TIMESTAMP] = "timestamp",
    [TYPE_DURATION] = "duration",
    [TYPE_UUID] = "uuid",
    [TYPE_BYTES] = "bytes",
    [TYPE_JSON] = "json",
    [TYPE_LIST] = "list",
    [TYPE_MAP] = "map",
    [TYPE_ENUM] = "enum",
    [TYPE_UNION] = "union",
};

static const char *const presence_words[] = {
    [PRESENCE_NULL_WHEN_ABSENT] = "null_when_absent",
    [PRESENCE_OMITTED_WHEN_ABSENT] = "omitted_when_absent",
    [PRESENCE_OMITTED_OR_NULL] = "omitted_or_null",
};

static int index_of(const char *const *words, size_t count, const char *word)
{
    for (size_t i = 0; i < count; i++)
        if (words[i] && strcmp(words[i], word) == 0)
            return (int)i;
    return -1;
}

const char *expectation_word(ExpectationKind kind)
{
    return expectation_words[kind];
}

int expectation_named(const char *word)
{
    return index_of(expectation_words, COUNT_OF(expectation_words), word);
}

const char *subject_kind_word(SubjectKind kind)
{
    return subject_kind_words[kind];
}

int subject_kind_named(const char *word)
{
    return index_of(subject_kind_words, COUNT_OF(subject_kind_words), word);
}

const char *holds_word(TypeKind kind)
{
    return holds_words[kind];
}

int holds_named(const char *word)
{
    return index_of(holds_words, COUNT_OF(holds_words), word);
}

const char *presence_word(Presence presence)
{
    return presence_words[presence];
}

int presence_named(const char *word)
{
    return index_of(presence_words, COUNT_OF(presence_words), word);
}

const char *subject_owner_key(SubjectKind kind)
{
    if (kind == SUBJECT_OUTCOME)
        return "command";
    return kind == SUBJECT_TRANSITION ? "entity" : NULL;
}

bool purpose_is_valid(const char *purpose)
{
    size_t count = 0;
    for (; *purpose; count++)
        if (scalar_is_control(utf8_next(&purpose)))
            return false;
    return count > 0 && count <= PURPOSE_LIMIT;
}

bool sort_key_parse(const char *text, SortKey *key)
{
    size_t length = strcspn(text, " ");
    const char *direction = text + length + strspn(text + length, " ");
    *key = (SortKey){.name = name_intern_span(text, length)};
    key->descends = string_equal(direction, "desc") || string_equal(direction, "descending");
    return length && (key->descends || !*direction || string_equal(direction, "asc") ||
                      string_equal(direction, "ascending"));
}
