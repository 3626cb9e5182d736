#include "synth/diagnosis.h"

/* The order of preference is the order of reluctance: a value that an input already chooses gains
 * least from another writer, and a change of state is the cheapest repair. */
static void prefer_the_plan(Terms *terms)
{
    Solver *solver = terms->solver;
    EACH (shortage, terms->shortages)
        solver_prefer(solver, formula_not(solver, shortage->flag));
    for (int rank = 0; rank < 3; rank++)
        EACH (slack, terms->slacks)
            if (rank == (slack->field->index == SLOT_STATE ? 2 : !slack->is_chosen))
                solver_prefer(solver, slack->unchanged);
}

static void rule_out(Terms *terms, const Finding *finding)
{
    Solver *solver = terms->solver;
    if (finding->is_shortage) {
        solver_require(solver, formula_not(solver, terms->shortages.items[finding->place].flag));
        return;
    }
    const Field *field = finding->slack.field;
    const Slack *slack = terms_slack(terms, finding->slack.slot, field, finding->slack.time);
    if (slack && field->index == SLOT_STATE)
        solver_require(solver, formula_differ(solver, slack->free,
                                              term_constant(solver, field->type, finding->wanted)));
    else if (slack)
        solver_require(solver, slack->unchanged);
}

/* Each finding may have used up a spare, so frozen terms are made anew with one more. */
static void pose(Diagnosis *diagnosis)
{
    uint32_t count = diagnosis->findings.count;
    if (count && !diagnosis->terms->frozen.fields) {
        rule_out(diagnosis->terms, &diagnosis->findings.items[count - 1]);
        return;
    }
    Terms *terms = diagnosis->terms = terms_new(diagnosis->plan, true);
    terms->spares = count + 1;
    terms_constrain(terms);
    prefer_the_plan(terms);
    EACH (finding, diagnosis->findings)
        rule_out(terms, finding);
}

static const Slack *first_mismatch(Terms *terms)
{
    const Slack *state = NULL;
    EACH (slack, terms->slacks) {
        if (solver_holds(terms->solver, slack->unchanged))
            continue;
        if (slack->field->index != SLOT_STATE)
            return slack;
        state = state ? state : slack;
    }
    return state;
}

static bool find_first_change(Terms *terms, Finding *finding)
{
    Solver *solver = terms->solver;
    EACH (shortage, terms->shortages)
        if (solver_holds(solver, shortage->flag)) {
            *finding = (Finding){.is_shortage = true,
                                 .shortage = *shortage,
                                 .place = (uint32_t)(shortage - terms->shortages.items)};
            return true;
        }
    const Slack *slack = first_mismatch(terms);
    if (slack)
        *finding = (Finding){.slack = *slack,
                             .held = solver_value(solver, slack->held),
                             .wanted = solver_value(solver, slack->free)};
    return slack != NULL;
}

const Finding *diagnosis_next(Diagnosis *diagnosis)
{
    pose(diagnosis);
    Terms *terms = diagnosis->terms;
    if (terms->slacks.count == 0 && terms->shortages.count == 0)
        return NULL;
    SolveAnswer answer = solver_solve(terms->solver);
    diagnosis->is_undecided = answer == SOLVE_UNKNOWN;
    Finding finding;
    if (answer != SOLVE_WITNESS || !find_first_change(terms, &finding))
        return NULL;
    PUSH(terms->arena, diagnosis->findings, finding);
    return &diagnosis->findings.items[diagnosis->findings.count - 1];
}
