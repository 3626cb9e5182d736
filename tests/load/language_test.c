/* What the loader builds: the IR of one specification in detail, and the indexes of every one. */
#include "load/load.h"
#include "support/generated.h"
#include "support/spec.h"
#include "support/unit.h"

#include <string.h>

static Model depot(Arena *arena)
{
    return (Model){.spec = spec_from_path(arena, "tests/load/specs/depot.yaml")};
}

static Name named(Arena *arena, const char *last)
{
    return name_intern(arena_format(arena, "depot.yard.%s", last));
}

static const Outcome *outcome_of(Arena *arena, const Model *model, const char *command,
                                 const char *name)
{
    return command_outcome(spec_command(model->spec, named(arena, command)), name);
}

static const Source *source_of(Assignments assignments, const char *target)
{
    return assignments_find(assignments, name_intern(target))->source;
}

static const char *spelled(Arena *arena, Span span)
{
    return arena_substring(arena, span.file->text + span.start, span.end - span.start);
}

static void reads_the_header_and_types(void **state)
{
    Arena *arena = *state;
    const Spec *spec = depot(arena).spec;
    assert_string_equal(spec->version, "v2");
    assert_int_equal(spec->format, 37);
    const Type *grade = spec_type(spec, named(arena, "Grade"));
    assert_true(grade->is_ordered);
    assert_true(value_equal(value_get(type_variant(grade, "Heavy")->attributes, "weight"),
                            value_integer(arena, 5)));
    const Type *route = spec_type(spec, named(arena, "Route"));
    assert_null(type_variant(route, "Local")->payload);
    assert_ptr_equal(type_variant(route, "Far")->payload, spec_type(spec, named(arena, "Label")));
    const Entity *bay = spec_entity(spec, named(arena, "Bay"));
    assert_ptr_equal(spec_type(spec, named(arena, "Bay.State"))->state_of, bay);
    assert_ptr_equal(spec_type(spec, named(arena, "BayCode"))->identity_of.items[0], bay);
    assert_int_equal(fields_find(bay->slots, name_intern("label"))->presence,
                     PRESENCE_OMITTED_WHEN_ABSENT);
    assert_ptr_equal(spec_entity(spec, named(arena, "Crate"))->owned_by->source, bay);
    assert_string_equal(value_get(spec->preconditions.items[0].input, "code")->text, "B-1");
}

static void one_spelling_is_one_type(void **state)
{
    const Spec *spec = spec_from_text(
        *state,
        "system: a\ntypes:\n- {name: a.S, kind: struct, fields: "
        "[{name: x, type: 'Map<String,List< a.S >>'}, {name: y, type: 'Map<String, List<a.S>>'}]}");
    Fields fields = spec->types.items[0]->fields;
    assert_ptr_equal(fields.items[0].type, fields.items[1].type);
    assert_string_equal(fields.items[0].type->name, "Map<String, List<a.S>>");
}

static void reads_value_sources(void **state)
{
    Arena *arena = *state;
    Model model = depot(arena);
    Assignments sets = model_effect(&model, outcome_of(arena, &model, "OpenBay", "opened"))->sets;
    assert_int_equal(source_of(sets, "size")->kind, SOURCE_ELSE);
    assert_true(value_equal(source_of(sets, "size")->otherwise->literal, value_integer(arena, 10)));
    assert_string_equal(value_get(source_of(sets, "label")->literal, "text")->text, "new");
    assert_int_equal(source_of(sets, "notes")->literal->kind, VALUE_LIST);
    assert_string_equal(spelled(arena, sets.items[0].span), "size: {input: size, else: 10}");

    const Outcome *stocked = outcome_of(arena, &model, "Stock", "stocked");
    sets = model_effect(&model, stocked)->sets;
    const Expr *sum = source_of(sets, "size")->expr;
    assert_int_equal(sum->kind, EXPR_ADD);
    assert_int_equal(sum->left->path->root, ROOT_SUBJECT);
    assert_string_equal(sum->right->text, "input.extra * 2");
    assert_int_equal(source_of(sets, "label")->members.count, 2);
    assert_int_equal(source_of(sets, "notes")->kind, SOURCE_APPEND);
    const Source *best = source_of(model_result(&model, stocked)->emits.items[0].payload, "best");
    assert_int_equal(best->kind, SOURCE_SELECTED);
    assert_true(best->ranking.items[0].descends);
    assert_int_equal(best->ranking.items[1].index, SLOT_IDENTITY);
}

static void reads_effects_on_sets(void **state)
{
    Arena *arena = *state;
    Model model = depot(arena);
    const Outcome *stocked = outcome_of(arena, &model, "Stock", "stocked");
    const Affect *each = model_effect(&model, stocked)->affects.items;
    assert_true(each->last_wins);
    assert_int_equal(each->instance->root, ROOT_BINDER);
    assert_ptr_equal(each->entity->creators.items[0], stocked);

    const Outcome *shipped = outcome_of(arena, &model, "ShipAll", "shipped");
    const Emission *emits = model_result(&model, shipped)->emits.items;
    assert_true(emits[0].is_per_row);
    assert_int_equal(source_of(emits[0].payload, "crate_id")->path->root, ROOT_ROW);
    assert_int_equal(source_of(emits[1].payload, "crates")->kind, SOURCE_COUNT);
    assert_int_equal(shipped->transition->performers.count, 2);
    assert_ptr_equal(shipped->transition->performers.items[0], shipped);
}

static void groups_follow_a_commands_own_outcomes(void **state)
{
    Arena *arena = *state;
    Model model = depot(arena);
    Outcomes branches = model_branches(&model, spec_command(model.spec, named(arena, "Stock")));
    const Outcome *last = branches.items[branches.count - 1];
    assert_string_equal(last->name, "busy");
    assert_true(last->from_group);
    assert_int_equal(last->selector, SELECTOR_EXTERNAL);
    assert_null(outcome_of(arena, &model, "OpenBay", "busy"));
}

static void reads_views(void **state)
{
    Arena *arena = *state;
    Model model = depot(arena);
    const View *crates = spec_view(model.spec, named(arena, "Crates"));
    assert_int_equal(model_filter(&model, crates)->left.path->segments.items[0].kind,
                     SEGMENT_REFERENCE);
    assert_string_equal(crates->columns.items[1].related.entity->name, "depot.yard.Bay");
    assert_int_equal(crates->readers.count, 1);
    const View *totals = spec_view(model.spec, named(arena, "Totals"));
    assert_true(totals->is_aggregate && totals->is_eventual &&
                totals->columns.items[0].is_group_key);
    assert_true(totals->columns.items[2].skips_absent);
    const View *bays = spec_view(model.spec, named(arena, "Bays"));
    assert_int_equal(bays->paging->first_page, 1);
    assert_string_equal(spelled(arena, model_ranking(&model, bays).items[0].span), "size desc");
    assert_non_null(
        value_get(spec_view(model.spec, named(arena, "BayByCode"))->absent_row, "size"));
}

static void reads_bindings(void **state)
{
    Model model = depot(*state);
    const Binding *binding = model.spec->bindings.items[0];
    const Reaction *reaction = model_reaction(&model, binding);
    assert_int_equal(binding->selections.items[2].others.count, 2);
    assert_int_equal(source_of(reaction->mapping, "crate_id")->selection, 2);
    const Source *reason = source_of(reaction->mapping, "reason");
    assert_string_equal(reason->path->segments.items[0].name, "value");
    assert_string_equal(reason->type->name, "Optional<String>");
    assert_true(reaction->is_per_refusal);
    assert_string_equal(reaction->policies.items[0].outcomes.items[0]->name, "closed");
    assert_true(reaction->policies.items[1].is_fallback);
    assert_int_equal(reaction->policies.items[1].attempts, 3);
}

static void a_relation_settles_a_shared_identity(void **state)
{
    const Spec *spec = spec_from_text(
        *state, "format: ess/22\nsystem: a\ndomain: a.b\nerrors: [{name: a.b.No}]\n"
                "events: [{name: a.b.Made, fields: [{name: id, type: Uuid}]}]\nentities:\n"
                "- {name: a.b.Team, identity: {name: id, type: Uuid},\n"
                "   lifecycle: &still {initial: S, states: [S], terminal: [S]}}\n"
                "- {name: a.b.Seat, identity: {name: id, type: Uuid}, lifecycle: *still,\n"
                "   fields: [{name: team, type: Uuid}],\n"
                "   relations: [{name: t, kind: references, target: a.b.Team, cardinality: one, "
                "via: team}]}\n"
                "commands:\n- name: a.b.Make\n  input: [{name: of, type: Uuid}]\n  outcomes:\n"
                "  - {name: lost, when_related: {via: input.of, exists: false}, error: a.b.No}\n"
                "  - {name: made, creates: a.b.Seat, instance: id, sets: {team: input.of},\n"
                "     emits: [a.b.Made], payload: {a.b.Made: {id: {generated: true}}}}\n");
    const Guard *guard = model_guard(&(Model){.spec = spec}, spec->outcomes.items[0]);
    assert_string_equal(guard->related.items[0].via.entity->name, "a.b.Team");
}

static void claim(bool *is_taken, const Spec *spec, const Rule *rule, const void *owner)
{
    assert_in_range(rule->id, 0, spec->rule_count - 1);
    assert_false(is_taken[rule->id]);
    assert_ptr_equal(rule->owner, owner);
    is_taken[rule->id] = true;
}

static bool holds(Outcomes outcomes, const Outcome *outcome)
{
    EACH (item, outcomes)
        if (*item == outcome)
            return true;
    return false;
}

static void check_outcome(const Model *model, const Outcome *outcome, bool *is_taken)
{
    claim(is_taken, model->spec, &outcome->guard, outcome);
    claim(is_taken, model->spec, &outcome->effect, outcome);
    claim(is_taken, model->spec, &outcome->result, outcome);
    assert_true(holds(model_branches(model, outcome->command), outcome));
    EACH (emission, model_result(model, outcome)->emits)
        assert_true(holds(model_emitters(model, emission->event), outcome));
    if (outcome->transition)
        assert_true(holds(outcome->transition->performers, outcome));
    if (outcome->action == ACTION_CREATES) {
        assert_true(holds(outcome->entity->creators, outcome));
        return;
    }
    EACH (write, model_effect(model, outcome)->sets)
        assert_true(holds(outcome->entity->writers[write->target->index], outcome));
}

static void check_indexes(Arena *arena, const Spec *spec)
{
    Model model = {.spec = spec};
    bool *is_taken = NEW_ARRAY(arena, bool, spec->rule_count);
    for (uint32_t i = 0; i < spec->outcomes.count; i++) {
        assert_int_equal(spec->outcomes.items[i]->index, i);
        assert_true(!i ||
                    outcome_compare(spec->outcomes.items[i - 1], spec->outcomes.items[i]) < 0);
        check_outcome(&model, spec->outcomes.items[i], is_taken);
    }
    EACH (command, spec->commands) {
        claim(is_taken, spec, &(*command)->branches, *command);
        claim(is_taken, spec, &(*command)->holders, *command);
    }
    EACH (entity, spec->entities) {
        EACH (each, (*entity)->states)
            claim(is_taken, spec, &(*each)->arrivals, *each);
        EACH (transition, (*entity)->transitions)
            claim(is_taken, spec, &(*transition)->move, *transition);
    }
    EACH (event, spec->events)
        claim(is_taken, spec, &(*event)->emitters, *event);
    EACH (view, spec->views) {
        claim(is_taken, spec, &(*view)->filter, *view);
        claim(is_taken, spec, &(*view)->ranking, *view);
    }
    EACH (binding, spec->bindings)
        claim(is_taken, spec, &(*binding)->reaction, *binding);
    assert_null(memchr(is_taken, false, spec->rule_count));
}

static void every_shared_specification_is_indexed(void **state)
{
    Arena *arena = *state;
    check_indexes(arena, depot(arena).spec);
    Strings paths = shared_specs(arena);
    EACH (path, paths)
        check_indexes(arena, spec_from_path(arena, *path));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(reads_the_header_and_types),
        ARENA_TEST(one_spelling_is_one_type),
        ARENA_TEST(reads_value_sources),
        ARENA_TEST(reads_effects_on_sets),
        ARENA_TEST(groups_follow_a_commands_own_outcomes),
        ARENA_TEST(reads_views),
        ARENA_TEST(reads_bindings),
        ARENA_TEST(a_relation_settles_a_shared_identity),
        ARENA_TEST(every_shared_specification_is_indexed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
