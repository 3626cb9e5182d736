/* Which suite version first had each piece of vocabulary. */
#include "suite/form.h"

#include <string.h>

static unsigned later(unsigned left, unsigned right)
{
    return left > right ? left : right;
}

/* `*` is one segment, and a final `**` is one or more. */
static const struct {
    const char *pattern;
    unsigned version;
} id_families[] = {
    {"*/outcome/*", 1},
    {"*/transition/*/by/*/*", 1},
    {"*/state/*/refuses/*", 1},
    {"*/state/*/accepts/*", 1},
    {"*/invariant/after/*/*", 1},
    {"*/invariant/at/*/*", 1},
    {"*/binding/flow", 1},
    {"*/binding/mapping", 1},
    {"*/binding/delivery", 1},
    {"*/binding/on-failure", 1},
    {"*/authored/*", 1},
    {"*/aggregate", 16},
    {"*/binding/final-failure", 26},
    {"*/grant/denied", 26},
    {"*/grant/admitted/*", 26},
    {"*/grant/read/denied", 34},
    {"*/grant/read/admitted/*", 34},
    {"*/disclosure/*/**", 34},
    {"*/binding/condition-false", 36},
    {"*/binding/condition-absent", 36},
    {"*/binding/refusal/*", 36},
    {"*/outcome/*/held/*/*", 50},
    {"*/invariant-wrapped/at/*/*/*", 52},
    {"*/reference/*", 54},
};

static bool id_matches(const char *pattern, const char *id)
{
    for (; *pattern; pattern++) {
        if (*pattern != '*') {
            if (*id++ != *pattern)
                return false;
            continue;
        }
        size_t length = strcspn(id, "/");
        if (!length || pattern[1] == '*')
            return length > 0;
        id += length;
    }
    return !*id;
}

unsigned scenario_id_version(const char *id)
{
    for (const char *at = id; *at; at++)
        if (*at <= ' ' || *at > '~')
            return 0;
    for (size_t i = 0; i < COUNT_OF(id_families); i++)
        if (id_matches(id_families[i].pattern, id))
            return id_families[i].version;
    return 0;
}

bool scenario_name_is_valid(const char *name)
{
    if (*name < 'a' || *name > 'z')
        return false;
    return !name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789-")] && !strstr(name, "--") &&
           !string_ends_with(name, "-");
}

static unsigned form_version(const Value *value)
{
    static const unsigned by_reference[] = {
        [REFERENCE_INSTANCE] = 1,    [REFERENCE_OBSERVED] = 1, [REFERENCE_FIXTURE] = 18,
        [REFERENCE_NOW_OFFSET] = 26, [REFERENCE_AWAITED] = 52,
    };
    if (value->is_plain)
        return 1;
    if (value->kind == VALUE_REFERENCE) {
        const Reference *reference = value->reference;
        bool projects = reference->kind == REFERENCE_OBSERVED && !reference->field;
        return projects ? 6 : by_reference[reference->kind];
    }
    unsigned version = 32;
    if (value->kind == VALUE_LIST)
        EACH (item, value->list)
            version = later(version, form_version(*item));
    if (value->kind == VALUE_OBJECT)
        EACH (member, value->object)
            version = later(version, form_version(member->value));
    return version;
}

static bool has_dotted_key(const Value *fields)
{
    if (fields && fields->kind == VALUE_OBJECT)
        EACH (member, fields->object)
            if (strchr(member->name, '.'))
                return true;
    return false;
}

static unsigned fields_version(const Value *fields)
{
    unsigned version = has_dotted_key(fields) ? VERSION_DOTTED_KEYS : 1;
    if (fields && !fields->is_plain)
        EACH (member, fields->object)
            version = later(version, form_version(member->value));
    return version;
}

/* Whether `test` holds of some member, at any depth. */
static bool any_member(const Value *value, bool (*test)(const Member *member))
{
    if (value && value->kind == VALUE_LIST)
        EACH (item, value->list)
            if (any_member(*item, test))
                return true;
    if (value && value->kind == VALUE_OBJECT)
        EACH (member, value->object)
            if (test(member) || any_member(member->value, test))
                return true;
    return false;
}

static bool is_expression_form(const Member *member)
{
    return (string_equal(member->name, "compare") && value_get(member->value, "left")) ||
           (value_get(member->value, "fact") && member->value->object.count == 1);
}

static unsigned pred_version(const Pred *pred)
{
    if (pred->kind == PRED_DISTINCT || pred->right.kind == OPERAND_OFFSET)
        return 40;
    if (pred->kind == PRED_TEXT)
        return pred->folds_case ? 20 : 14;
    unsigned version = 1;
    EACH (child, pred->children)
        version = later(version, pred_version(*child));
    return version;
}

static unsigned expectation_version(const Expectation *expectation)
{
    static const unsigned by_kind[] = {
        [EXPECT_CONTAINS] = 1,    [EXPECT_EXCLUDES] = 1, [EXPECT_SATISFIES] = 1,
        [EXPECT_COUNTS] = 2,      [EXPECT_RANKED] = 1,   [EXPECT_AT] = 2,
        [EXPECT_CHANGED_BY] = 26, [EXPECT_PAGE] = 26,    [EXPECT_VALUE_INVARIANTS] = 52,
    };
    if (expectation->kind == EXPECT_SATISFIES)
        return expectation->counts_text || pred_measures_text(expectation->predicate) ||
                       any_member(expectation->document, is_expression_form)
                   ? 40
                   : pred_version(expectation->predicate);
    return later(by_kind[expectation->kind], fields_version(expectation->fields));
}

static bool is_decimal_type(const Member *member)
{
    if (member->value->kind != VALUE_TEXT ||
        (!string_equal(member->name, "type") && !string_equal(member->name, "of")))
        return false;
    const char *type = member->value->text;
    return string_equal(type, "Decimal") || strstr(type, "<Decimal>") || strstr(type, " Decimal>");
}

static bool is_undeclared_policy(const Member *member)
{
    return string_equal(member->name, "undeclared_fields") && member->value->kind == VALUE_TEXT;
}

static bool is_entity_fixture(const Member *member)
{
    return string_equal(member->name, "entity");
}

static unsigned detail_version(const Step *step)
{
    const Value *response = value_get(step->detail, "response");
    if (has_dotted_key(value_get(response, "expected")))
        return 62;
    if (any_member(value_get(value_get(step->detail, "fixtures"), "fields"), is_entity_fixture))
        return 60;
    if (any_member(value_get(step->detail, "shape"), is_decimal_type) ||
        any_member(value_get(step->detail, "capture"), is_decimal_type))
        return 58;
    if (any_member(response, is_undeclared_policy))
        return 48;
    return value_get(response, "constraints") ? 46 : 1;
}

static unsigned shape_version(const Shape *shape)
{
    EACH (leaf, shape->leaves)
        if (leaf->presence != PRESENCE_UNSTATED)
            return 24;
    return 1;
}

static unsigned member_version(const Step *step)
{
    bool counts =
        step->kind == STEP_CONFIGURE_EXTERNAL_OUTCOME || step->kind == STEP_EXPECT_INVOCATION;
    if ((counts && step->number) ||
        (step->kind == STEP_EXECUTE_COMMAND && step->extra && step->extra->object.count))
        return 26;
    if (step->kind == STEP_EXPECT_NOT_GRANTED && !step->qualifier)
        return 34;
    return step->kind == STEP_EXPECT_EVERY_INVOCATION ? fields_version(step->extra) : 1;
}

unsigned step_version(const Step *step)
{
    unsigned version = later(step_form(step)->version, member_version(step));
    version = later(version, fields_version(step->values));
    if (step->shape)
        version = later(version, shape_version(step->shape));
    if (step->expectation)
        version = later(version, expectation_version(step->expectation));
    if (step->detail && step->kind != STEP_UNKNOWN)
        version = later(version, detail_version(step));
    return version;
}

static bool repeats_claim(Steps steps, const Step *claim)
{
    for (const Step *step = claim; step-- > steps.items;) {
        if (step->kind == STEP_EXECUTE_COMMAND || step->kind == STEP_AWAIT_OUTCOME)
            return false;
        if (step->kind == STEP_EXPECT_EVENT && step->subject == claim->subject)
            return true;
    }
    return false;
}

unsigned scenario_version(const Scenario *scenario)
{
    unsigned version = later(SUITE_OLDEST_WRITTEN, scenario_id_version(scenario->id));
    EACH (step, scenario->steps) {
        version = later(version, step_version(step));
        if (step->kind == STEP_EXPECT_EVENT && !step->flag && repeats_claim(scenario->steps, step))
            version = later(version, VERSION_EVENT_CLAIMS);
    }
    return version;
}
