/* What the files of this folder share. Each check_ function is one group of rules over one
 * declaration; check.c puts them in order. */
#pragma once

#include "check/check.h"
#include "model/eval.h"

typedef struct Checker {
    Arena *scratch;
    const Model *model;
    Diags *diags;
    /* If set, whatever does not involve this outcome is known to be valid and may be skipped. */
    const Outcome *focus;
} Checker;

static inline bool checker_is_from(const Checker *checker, unsigned format)
{
    return checker->model->spec->format >= format;
}

/* The branches that a rule about a single outcome has to look at. */
static inline Outcomes checker_outcomes(Checker *checker, const Command *command)
{
    if (checker->focus)
        return (Outcomes){.items = &checker->focus, .count = 1};
    return model_branches(checker->model, command);
}

/* Reports `ESS-COMMAND-<number>` at the outcome, as "`<command>/<outcome>` <message>". */
void outcome_error(Checker *checker, const Outcome *outcome, unsigned number, const char *format,
                   ...) __attribute__((format(printf, 4, 5)));

bool branch_is_default(const Model *model, const Outcome *outcome);
bool branch_is_marker(const Outcome *outcome);
bool branch_is_input_refusal(const Model *model, const Outcome *outcome);
/* `when_related: {via, exists: false}`. */
bool branch_tests_missing_row(const Model *model, const Outcome *outcome);
const Outcome *command_default(const Model *model, const Command *command);
const Outcome *command_branch_with(const Command *command, Selector selector);
/* The input that a source copies whole, or NULL. */
const Path *source_whole_input(const Source *source);
/* By state index. */
bool *states_as_flags(Arena *arena, const Entity *entity, States states);
/* By state index: whether some move of the command's subject starts there. */
bool *command_starting_states(Arena *arena, const Model *model, const Command *command,
                              const Entity *entity);

bool type_may_be_absent(const Type *type);
/* Whether the head, or one of the first `depth` segments, may have no value. */
bool path_may_be_absent(const Path *path, uint32_t depth);
bool path_is_state(const Path *path);
/* The predicate's value when `leaf` is all that is known; quantifiers are leaves. */
Truth pred_given(const Pred *pred, Truth (*leaf)(const Pred *leaf, const void *known),
                 const void *known);

void check_type_shape(Checker *checker, const Type *type);
/* False if some type has no finite value. */
bool check_inhabitation(Checker *checker);

void check_lifecycle(Checker *checker, const Entity *entity);
void check_causation(Checker *checker, const Entity *entity);
void check_relations(Checker *checker, const Entity *entity);

void check_outcome_shapes(Checker *checker, const Command *command);
void check_branch_counts(Checker *checker, const Command *command);
void check_guard_reads(Checker *checker, const Command *command);
void check_coverage(Checker *checker, const Command *command);
void check_row_set_shadows(Checker *checker, const Command *command);
bool row_sets_cover_every_count(Checker *checker, const Command *command);
void check_precedence(Checker *checker, const Command *command);
void check_subject_guards(Checker *checker, const Command *command);
void check_instances(Checker *checker, const Command *command);
void check_required_refusals(Checker *checker, const Command *command);
void check_wrong_state(Checker *checker, const Command *command);
void check_callers(Checker *checker, const Command *command);
void check_payloads(Checker *checker, const Command *command);
void check_writes(Checker *checker, const Command *command);
/* The path that an input refusal's guard says is absent, if that is all it says. */
const Path *branch_refused_absence(const Model *model, const Outcome *outcome);

void check_view(Checker *checker, const View *view);
void check_actor(Checker *checker, const Actor *actor);
void check_component(Checker *checker, const Component *component);
void check_binding(Checker *checker, const Binding *binding);
void check_mapping(Checker *checker, const Binding *binding);
void check_precondition(Checker *checker, const Precondition *precondition);
