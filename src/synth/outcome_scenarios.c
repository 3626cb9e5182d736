/* `<command>/outcome/<outcome>`: the branch's witness, and the probes of its rules. */
#include "synth/probes.h"
#include "synth/units.h"

#include <inttypes.h>

static bool reach_illegal_move(const Script *script, const Outcome *marker, Reached *reached)
{
    Work *work = script->work;
    EACH (outcome, marker->command->outcomes) {
        if (!(*outcome)->transition || !(*outcome)->instance_input)
            continue;
        States from = model_move(&work->model, (*outcome)->transition)->from;
        EACH (state, (*outcome)->entity->states) {
            Goal goal = goal_of_illegal_move(*outcome, *state);
            if (!states_contain(from, *state) && goal_reach(script, &goal, reached))
                return true;
        }
    }
    return false;
}

static bool answers_missing_row(Work *work, const Outcome *outcome)
{
    Interp interp = {work->scratch, &work->model, CHOICES_TRACKED};
    return interp_not_found(&interp, outcome->command) == outcome;
}

static bool reach_witness(const Script *script, const Outcome *outcome, Reached *reached)
{
    Goal goal = goal_of_outcome(outcome);
    goal.wants_fresh_rows = true;
    if (outcome->selector == SELECTOR_WRONG_STATE) {
        *reached = (Reached){.code = "ESS-SYNTH-004",
                             .reason = "no row can be left in a state that it refuses"};
        return (answers_missing_row(script->work, outcome) && goal_reach(script, &goal, reached)) ||
               reach_illegal_move(script, outcome, reached);
    }
    /* A like row beside the subject shows a write that reaches further than it should. */
    Goal accompanied = goal;
    accompanied.others = outcome->entity;
    accompanied.other_count = 1;
    accompanied.is_speculative = true;
    if (outcome->transition)
        accompanied.other_states = model_move(&script->work->model, outcome->transition)->from;
    goal.may_hold_clock = true;
    bool changes_subject = outcome->instance_input && outcome->action != ACTION_PRESERVES;
    return (changes_subject && goal_reach(script, &accompanied, reached)) ||
           goal_reach(script, &goal, reached);
}

static void probe_hosted_views(Script *script, const Outcome *outcome, const char *id)
{
    Work *work = script->work;
    if (outcome->action != ACTION_CREATES && !(outcome->transition && outcome->instance_input))
        return;
    const State *state = outcome->transition ? model_move(&work->model, outcome->transition)->to
                                             : model_effect(&work->model, outcome)->into;
    Views hosted = {0};
    EACH (view, work->catalog->entities[outcome->entity->index].views)
        if (view_may_show(work, *view, state) && view_host(work, *view) == outcome)
            PUSH(work->scratch, hosted, *view);
    /* Orders come first: one row with an absent key, and a view can no longer be ranked. */
    EACH (view, hosted)
        probe_view_order(script, *view, id);
    EACH (view, hosted)
        probe_view_rows(script, *view);
}

static void observe_witness(Script *script, const Outcome *outcome, const Reached *reached)
{
    observe_reached(script, reached, outcome->is_refusal ? DEPTH_ROWS : DEPTH_ALL_VIEWS);
    Publications events = script->sent->answer.events;
    for (uint32_t i = 0; i < events.count; i++)
        if (publications_count((Publications){events.items, i, i}, events.items[i].event) == 0)
            observe_publications(script, events.items[i].event);
}

static bool is_same_boundary(const Pred *left, const Pred *right)
{
    return left && right && left->right.offset == right->right.offset &&
           string_equal(left->left.path->text, right->left.path->text);
}

/* The exact instant needs a target that can hold its clock, so it has scenarios of its own. */
static void write_held_scenarios(Work *work, const Outcome *outcome, const char *id,
                                 GuardProbes probes)
{
    EACH (first, probes) {
        const Pred *leaf = first->part_miss.clock_leaf;
        if (!leaf || !leaf->left.path)
            continue;
        Script script = script_begin(work);
        uint32_t blank = script.step_count;
        script.holds_clock = true;
        EACH (probe, probes)
            if (probe->part_miss.clock_leaf && probe->part_miss.clock_leaf->left.path &&
                is_same_boundary(leaf, probe->part_miss.clock_leaf)) {
                probe_guard(&script, probe, false);
                probe->part_miss.clock_leaf = NULL;
            }
        if (script.step_count > blank)
            script_finish(&script,
                          arena_format(work->arena, "%s/held/%s/%" PRId64, id,
                                       leaf->left.path->text, (int64_t)leaf->right.offset),
                          work_join(work, "`", outcome->command->name,
                                    "` at the very instant where `", outcome->name, "` begins",
                                    NULL),
                          outcome_subject(outcome));
    }
}

/* Earlier branches take every request, so no probe of this guard could be sent. */
static bool is_never_consulted(const Script *script, const Outcome *outcome)
{
    Goal goal = {.command = outcome->command,
                 .guide = outcome,
                 .only_reaches = true,
                 .may_break_invariant = true};
    Reached reached;
    return outcome->selector == SELECTOR_WHEN && !script->work->catalog->reads_clock &&
           !goal_reach(script, &goal, &reached) && reached.is_hopeless;
}

static void write_outcome(Work *work, const Unit *unit)
{
    const Outcome *outcome = unit->subject;
    const char *id = work_join(work, outcome->command->name, "/outcome/", outcome->name, NULL);
    Script blank = script_begin(work);
    Script script = blank;
    GuardProbes probes = guard_probes(work, outcome);
    EACH (probe, probes)
        if (probe->comes_first && !probe->part_miss.clock_leaf)
            probe_guard(&script, probe, false);
    Reached reached;
    bool is_witnessed = reach_witness(&script, outcome, &reached) ||
                        (script.sent != blank.sent && reach_witness(&blank, outcome, &reached));
    if (is_witnessed)
        observe_witness(&script, outcome, &reached);
    else
        work_refuse(work, reached.code, id, outcome_label(work, outcome), reached.reason);
    if (!is_witnessed && is_never_consulted(&script, outcome))
        probes = (GuardProbes){0};
    const Sent *witness = script.sent;
    probe_hosted_views(&script, outcome, id);
    EACH (probe, probes)
        if (!probe->part_miss.clock_leaf)
            probe_guard(&script, probe, false);
    bool variation_breaks = false;
    if (is_witnessed) {
        probe_overlap(&script, outcome);
        probe_values(&script, outcome, witness);
        variation_breaks = probe_variations(&script, outcome, false);
        probe_kept_fields(&script, outcome, witness);
        probe_matched_rows(&script, outcome);
        probe_referents(&script, outcome);
        probe_set_effects(&script, outcome);
        probe_hidden_fields(&script, outcome);
        if (outcome->action == ACTION_CREATES && outcome->entity->states.count > 1)
            probe_hidden_state(&script, witness->answer.subject_after);
    }
    EACH (probe, probes)
        if (probe->breaks_invariant)
            probe_guard(&script, probe, true);
    if (variation_breaks)
        probe_variations(&script, outcome, true);
    if (script.step_count > blank.step_count)
        script_finish(
            &script, id,
            work_join(work, "`", outcome->command->name,
                      is_witnessed ? "` answers `" : "` does not answer `", outcome->name,
                      is_witnessed ? "` where its rules say so" : "` just outside its guard", NULL),
            outcome_subject(outcome));
    write_held_scenarios(work, outcome, id, probes);
}

void list_outcome_units(UnitList *list)
{
    EACH (outcome, list->spec->outcomes)
        if (units_cover(list, (*outcome)->command))
            PUSH(list->arena, list->units, (Unit){write_outcome, *outcome, NULL});
}
