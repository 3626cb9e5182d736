/* What a scenario asks of the planner: a last request, the rows around it, and a condition on both.
 * The planner chooses requests. What they should answer is the interpreter's to say. */
#pragma once

#include "solve/solve.h"
#include "synth/script.h"

typedef struct Terms Terms;
typedef struct Goal Goal;

typedef enum SubjectNeed {
    SUBJECT_ARRANGED, /* a row that the command would act on, where it has any */
    SUBJECT_MISSING,
    SUBJECT_NOTHING, /* no row at all, not even those that its references name */
    SUBJECT_TAKEN,   /* a row already holds the identity that the command would create */
} SubjectNeed;

struct Goal {
    /* The last request. With no command, the goal is the rows alone. */
    const Command *command;
    const Outcome *guide;   /* the branch whose guard is to hold; may be NULL */
    const Outcome *outcome; /* what answers; NULL is that no branch does */
    const Outcome *rival;   /* a later branch whose guard is to hold as well; may be NULL */
    bool only_reaches;      /* selection need only consult the guide; any branch may answer */
    bool takes_any_answer;
    SubjectNeed subject;
    const State *state; /* the subject's; NULL is any that will do */
    const Row *row;     /* this very row is the subject */
    bool overrides_actor;
    const Actor *actor;
    /* A command that is sent just before, to the first of the further rows or else to the subject;
     * it answers with this outcome. */
    const Outcome *prelude;
    /* A binding that the last request starts, and what its command answers. */
    const Binding *binding;
    const Outcome *invoked;
    bool establishes_invoked_row; /* so that its identity is known beforehand */
    Forcing forcing;
    /* Further rows. */
    const Entity *others;
    uint32_t other_count;
    States other_states;
    const Row *other_row; /* this very row is the first of them */

    Fields params; /* to be chosen too: a view's, or a delivered event's fields and context */
    const Formula *(*condition)(Terms *terms, const Goal *goal);
    const void *data;
    bool wants_fresh_rows;
    bool is_speculative; /* it is often impossible, so the search gives up sooner */

    bool wants_own_parents; /* no two references name one row */
    bool may_break_invariant;
    bool may_hold_clock; /* even if the scenario has not so far */
};

typedef struct Reached {
    Script before; /* arranged */
    Script after;  /* and with the last request sent, of which nothing is claimed yet */
    Rows others;   /* as they were before it */
    const Value *params;
    /* Of a failure. */
    const char *code;
    const char *reason;
    bool is_hopeless;  /* no rows could help */
    bool was_arranged; /* the rows were there, and the request was the trouble */
    bool needs_broken_invariant;
    bool refuses_twins;       /* rows that were all alike could not be made */
    const Outcome *undecided; /* the latest branch whose guard was unknown in a rehearsal */
} Reached;

bool goal_reach(const Script *script, const Goal *goal, Reached *reached);
/* The goal of being answered by this outcome. */
Goal goal_of_outcome(const Outcome *outcome);
/* The first branch that accepts and addresses the command's subject, or NULL. */
const Outcome *goal_acting_branch(const Command *command);

/* Creating a row may take another row that it refers to. */
bool entity_has_parents(const Work *work, const Entity *entity);

/* For conditions. Scopes stand just before the last request. */
Solver *terms_solver(Terms *terms);
/* It lasts as long as the solver. */
Arena *terms_arena(Terms *terms);
const TermScope *terms_scope(Terms *terms);
const TermScope *terms_other_scope(Terms *terms, uint32_t other);
/* In which ROOT_ROW is the row that the plan puts in this reference; NULL if it puts none. */
const TermScope *terms_referent_scope(Terms *terms, Via via);
/* Before the prelude, and reading its input. */
const TermScope *terms_prelude_scope(Terms *terms);
/* As terms_scope, but with this term in one slot of the prelude's row. */
const TermScope *terms_scope_supposing(Terms *terms, uint32_t slot, const Term *term);
/* In which ROOT_EVENT is the payload that the goal's binding hears. */
const TermScope *terms_event_scope(Terms *terms);
const Term *terms_param(Terms *terms, const Field *param);
const Term *terms_path(const TermScope *scope, const Path *path);
const Term *terms_slot(const TermScope *scope, const Field *slot);
const Term *terms_source(const TermScope *scope, const Source *source, const Field *target);
const Formula *terms_guard(const TermScope *base, const Outcome *outcome, const Guard *guard,
                           Truth truth);
/* The reference names a row. */
const Formula *terms_resolves(const TermScope *scope, Via via);
/* Preferences play no part in a diagnosis, so a condition need not read rows for them. */
bool terms_are_for_diagnosis(const Terms *terms);
void terms_prefer(Terms *terms, const Formula *formula);
/* A condition may ask, once, that some one of many alternatives hold. When this is true, it has to
 * take them as satisfied. */
bool terms_omit_alternatives(const Terms *terms);
/* Called before the alternatives are built, with their paths in the order of reading. Some value of
 * each path must satisfy an alternative by itself; NULL stands for any other. Gives, for each, the
 * value that it is sure to hold, or NULL. */
const Value **terms_offer(const TermScope *base, Paths paths);

/* Over ROOT_ROW: the set effect (an entry of `affects`, or `instances`) takes the row. */
const Pred *effect_takes_row(Arena *arena, const Effect *effect, int affect);
/* By how much the source changes the slot that it writes, if that is a constant. */
bool source_step(const Source *source, const Field *slot, Number *step);
Path *path_of_field(Arena *arena, Root root, const Field *field);
/* The scalar input with the slot's name and type, or NULL. */
const Field *input_named_like(const Command *command, const Field *slot);
/* Both Booleans, or an enum's first variants; none for another type. */
Values finite_values(Arena *arena, const Type *type);
