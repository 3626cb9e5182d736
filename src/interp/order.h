/* The stages in which selection consults a command's branches. Private to the interpreter. */
#pragma once

#include "interp/interp.h"

#include <stdlib.h>

typedef enum Stage {
    STAGE_EARLY_MISSING, /* below ess/27: `exists: false` over a row that the input names */
    STAGE_INPUT,
    STAGE_CONSTANT, /* a refusal guarded `when: true` */
    STAGE_HELD,
    STAGE_MISSING,
    STAGE_LATE_CONSTANT, /* the same, beside a row set or a stored reference */
    STAGE_RELATED,
    STAGE_REST,
    STAGE_DEFAULT,
    STAGE_MARKER,
} Stage;

/* What one pass over the branches shows, without reading a guard. */
typedef struct Survey {
    const Model *model;
    const Command *command;
    Outcomes branches;
    /* The first branch with each selector. */
    const Outcome *first[SELECTOR_INPUT_ABSENT + 1];
    /* These come from the `when_related` guards, which are read when first needed. */
    bool knows_references;
    bool has_stored_reference;
    bool reads_several_rows;
} Survey;

void survey_command(Survey *survey, const Model *model, const Command *command);
bool survey_has_stored_reference(Survey *survey);
/* Below ess/27, a command with `when_related` looks at rows before its input refusals. */
bool survey_looks_at_rows_first(const Survey *survey);

/* False where the branch's selector alone rules the stage out, so that its guard need not be read.
 */
static inline bool stage_admits(Stage stage, const Outcome *outcome)
{
    Selector selector = outcome->selector;
    switch (stage) {
    case STAGE_EARLY_MISSING:
    case STAGE_MISSING:
        return selector == SELECTOR_RELATED;
    case STAGE_INPUT:
        return outcome->before_row || (selector == SELECTOR_WHEN && outcome->is_refusal);
    case STAGE_CONSTANT:
    case STAGE_LATE_CONSTANT:
        return selector == SELECTOR_WHEN && outcome->is_refusal;
    case STAGE_HELD:
        return selector == SELECTOR_HELD || selector == SELECTOR_EXTERNAL;
    case STAGE_RELATED:
        return outcome->is_refusal &&
               (selector == SELECTOR_RELATED || selector == SELECTOR_ROW_SET);
    case STAGE_REST:
        return selector == SELECTOR_WHEN
                   ? !outcome->is_refusal
                   : selector == SELECTOR_RELATED || selector == SELECTOR_ROW_SET ||
                         selector == SELECTOR_EXTERNAL;
    case STAGE_DEFAULT:
        return selector == SELECTOR_DEFAULT;
    case STAGE_MARKER:
        return false;
    }
    abort();
}

Stage stage_of(Survey *survey, const Outcome *outcome);
const Outcome *survey_not_found(const Survey *survey, const Entity *entity);

/* The row that a branch means by its subject. Unknown if its identity is open. */
Truth subject_lookup(const Env *env, const Command *command, const Outcome *outcome,
                     const Row **row);
/* `env` holds the subject as both `row` and `subject`; `subject_is_open` if that is unknown. */
Truth guard_holds(const Model *model, const Env *env, const Outcome *outcome, bool subject_is_open);
Env request_env(const Interp *interp, World world, const Request *request);
