/* `<entity>/invariant/after/...` and `<type>/invariant/at/...`. */
#include "model/print.h"
#include "synth/probes.h"
#include "synth/units.h"

static bool every_row_keeps(const Script *script, ViewClaim claim, const Value *params,
                            Arena *arena)
{
    Work *work = script->work;
    ViewAnswer answer;
    interp_query(&(Interp){arena, &work->model, CHOICES_TRACKED}, script->world, claim.view, params,
                 work->catalog->now, NULL, &answer);
    if (!answer.is_determined || answer.rows.count == 0 || answer.doubtful_count)
        return false;
    EACH (row, answer.rows)
        if (eval_pred(&(Env){.arena = arena, .value = row->value}, claim.expectation->predicate) !=
            TRUTH_TRUE)
            return false;
    return true;
}

/* A runner calls an unknown an error, so the claim is made only if every row decides it. */
static bool claim_invariant(Script *script, ViewClaim claim, const Value *params)
{
    Arena *solving = script->work->solving;
    ArenaMark mark = arena_mark(solving);
    bool is_kept = every_row_keeps(script, claim, params, solving);
    arena_rewind(solving, mark);
    const Value *spelled = params ? script_spell_record(script, params) : NULL;
    if (!is_kept || (params && !spelled) || chain_contains(script->murky, claim.view->source))
        return false;
    observe_read(script, claim.view, spelled, &claim.expectation, 1);
    return true;
}

static void write_entity_invariants(Work *work, const Unit *unit)
{
    const Outcome *outcome = unit->subject;
    const Entity *entity = outcome->entity;
    const EntityEntry *entry = &work->catalog->entities[entity->index];
    const char *id = work_join(work, entity->name, "/invariant/after/", outcome->command->name, "/",
                               outcome->name, NULL);
    EACH (invariant, entry->unpublished_invariants)
        work_refuse(work, "ESS-SYNTH-011", id,
                    work_join(work, entity->name, " invariant `",
                              pred_display(work->scratch, *invariant), "`", NULL),
                    "no view publishes what it reads, or it ranks instants or reads an attribute");
    Script script = script_begin(work);
    Goal goal = goal_of_outcome(outcome);
    Reached reached;
    if (entry->invariant_claims.count == 0 || !goal_reach(&script, &goal, &reached))
        return;
    script = reached.after;
    script_confirm(&script);
    const Row *row = script.sent->answer.subject_after;
    bool has_claim = false;
    EACH (claim, entry->invariant_claims)
        has_claim |=
            claim_invariant(&script, *claim, observe_params(&script, claim->view, row, NULL));
    if (has_claim)
        script_finish(&script, id,
                      work_join(work, "`", entity->name, "` keeps its invariants after `",
                                outcome->name, "`", NULL),
                      outcome_subject(outcome));
}

/* One row serves every position of its view. Their scenarios share their steps, so a target runs
 * them once, and the step that fails names the position. */
static void write_type_invariants(Work *work, const Unit *unit)
{
    const TypePosition *first = unit->subject;
    const TypePosition *end = unit->detail;
    Script script = script_begin(work);
    Reached reached;
    if (!reach_shown_row(&script, first->view, &reached))
        return;
    bool *has_claim = NEW_ARRAY(work->scratch, bool, (size_t)(end - first));
    for (const TypePosition *position = first; position < end; position++)
        EACH (claim, position->claims)
            has_claim[position - first] |= claim_invariant(&reached.after, *claim, reached.params);
    for (const TypePosition *position = first; position < end; position++)
        if (has_claim[position - first])
            script_finish(&reached.after,
                          work_join(work, position->type->name, "/invariant/at/",
                                    position->view->name, "/", position->path, NULL),
                          work_join(work, "the rows of `", position->view->name,
                                    "` keep their types' invariants", NULL),
                          (Subject){SUBJECT_TYPE, position->type->name, NULL});
}

void list_invariant_units(UnitList *list)
{
    EACH (outcome, list->spec->outcomes) {
        Action action = (*outcome)->action;
        bool changes_a_row =
            action == ACTION_CREATES ||
            ((*outcome)->instance_input && (action == ACTION_MOVES || action == ACTION_UPDATES));
        if (changes_a_row && (*outcome)->entity->invariants.count &&
            units_cover(list, (*outcome)->command))
            PUSH(list->arena, list->units, (Unit){write_entity_invariants, *outcome, NULL});
    }
    const TypePosition *positions = list->catalog->type_positions.items;
    uint32_t count = list->catalog->type_positions.count;
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        while (end < count && positions[end].view == positions[first].view)
            end++;
        PUSH(list->arena, list->units,
             (Unit){write_type_invariants, &positions[first], &positions[end]});
    }
}
