/* `expect_reading_order`: two clock readings compare only if the target shows that one clock made
 * both, and how each was formatted. */
#include "model/scalar.h"
#include "run/runner.h"

typedef struct Reading {
    Number seconds;
    const Value *clock;
} Reading;

static bool allows_origin(const Value *contract, const char *role)
{
    Values origins = list_at(contract, "origins");
    EACH (origin, origins)
        if (string_equal(text_at(*origin, "role"), role))
            return true;
    return false;
}

static bool decode(const Value *value, const char *encoding, const Value *formatter,
                   Number *seconds)
{
    const char *kind = text_at(formatter, "kind");
    if (string_equal(encoding, "unix_seconds")) {
        *seconds = value->kind == VALUE_NUMBER ? value->number : number_of(0);
        return string_equal(kind, "unix_seconds") && kind_admits(TYPE_INTEGER, value);
    }
    if (!timestamp_seconds(value, seconds))
        return false;
    if (string_equal(encoding, "offset_date_time_text"))
        return string_equal(kind, "encoded_offset");
    /* Local time that only claims to be UTC. */
    return string_equal(kind, "fixed_offset") &&
           number_subtract(*seconds, number_of((Wide)integer_at(formatter, "minutes", 0) * 60),
                           seconds);
}

static bool take_reading(Run *run, const Value *reference, Reading *reading)
{
    const char *event = text_at(reference, "event");
    const char *field = text_at(reference, "field");
    int64_t occurrence = integer_at(reference, "occurrence", 0);
    const Value *value = value_get(run_seen(run, event, occurrence), field);
    if (!value) {
        check_failed(run, "no `%s` of %s was seen to read", field, event);
        return false;
    }
    Members request = {0};
    members_add(run->arena, &request, "reading", reference);
    const Value *evidence;
    if (!check_reply(run, "observe_clock_reading",
                     call_other(run, "observe_clock_reading", request, &evidence)))
        return false;

    const Value *contract = value_get(reference, "contract");
    const Value *formatter = value_get(evidence, "formatter");
    const char *origin = text_at(evidence, "origin");
    const char *key = arena_format(run->arena, "%s#%lld.%s", event, (long long)occurrence, field);
    reading->clock = value_get(evidence, "source");
    if (value_is_absent(reading->clock) || string_equal(origin, "unknown") ||
        string_equal(text_at(formatter, "kind"), "unknown"))
        check_unsupported(run, "the target does not know which clock made %s, or how", key);
    else if (!string_equal(text_at(evidence, "occurrence"), key) ||
             !allows_origin(contract, origin) ||
             !decode(value, text_at(contract, "encoding"), formatter, &reading->seconds))
        check_differs(run, contract, evidence, "%s contradicts its declared reading", key);
    else
        return true;
    return false;
}

void step_expect_reading_order(Run *run, const Step *step)
{
    static const char *const words[] = {"before", "equal", "after"};
    Reading left;
    Reading right;
    if (!take_reading(run, value_get(step->detail, "left"), &left) ||
        !take_reading(run, value_get(step->detail, "right"), &right))
        return;
    int order = number_compare(left.seconds, right.seconds);
    const char *word = words[(order >= 0) + (order > 0)];
    if (!value_equal(left.clock, right.clock))
        check_unsupported(run, "the two readings come from different clocks");
    else if (!string_equal(word, step->qualifier))
        check_differs(run, value_text(run->arena, step->qualifier), value_text(run->arena, word),
                      "the readings are in another order");
}
