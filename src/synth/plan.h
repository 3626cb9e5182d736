/* The planner's own structures.
 *
 * A plan is a sequence of acts on rows that do not exist yet. It is first tried as it stands, with
 * sample inputs. Each act that goes astray earns a lesson: a constraint for the solver, which then
 * chooses the inputs of all acts together. When no inputs will do, a diagnosis finds which stored
 * value or missing row is in the way, and the plan is repaired with an act that supplies it. So a
 * plan reads only the rules that really stand in its way. */
#pragma once

#include "synth/capture.h"
#include "synth/goal.h"

#define NO_SLOT UINT32_MAX

enum { ARRANGEMENT_LIMIT = 10000, REFERENCE_DEPTH_LIMIT = 256 };

typedef struct Slot {
    const Entity *entity;
    const Row *adopted;     /* a row of the world, or NULL for one that an act creates */
    const Outcome *creator; /* NULL is the plainest */
    uint32_t twins;         /* further rows that every act treats exactly as it does this one */
    uint8_t state_repairs;
    bool is_incidental; /* only the subject of an act that is there for its effect on a set */
} Slot;

/* An input that names a slot's row. */
typedef struct Bound {
    const Field *input;
    uint32_t slot;
} Bound;

/* The state of a row when an act comes. */
typedef struct Pin {
    uint32_t slot;
    States wanted;  /* where routes lead; none is anywhere */
    States allowed; /* the limits within which a repair may change that; none is no limit */
} Pin;

/* What an act does to a row. */
typedef struct Touch {
    uint32_t slot;
    int affect;     /* whose `sets` write it */
    bool is_of_set; /* the row has to be among those that the effect takes */
    bool creates;
    const State *arrives; /* NULL keeps the state */
    bool deletes;
} Touch;

typedef enum ActKind {
    ACT_SEND,
    ACT_ESTABLISH,
    ACT_INVOKED, /* by a binding, after the act before it */
    ACT_PAUSE,   /* only holds pins */
} ActKind;

typedef enum Lesson {
    LESSON_GUIDE = 1 << 0,
    LESSON_ALL_EARLIER = 1 << 1,
    LESSON_FRESH_IDENTITY = 1 << 2,
    LESSON_INVARIANTS = 1 << 3,
    LESSON_SOURCES = 1 << 4,
    LESSON_INPUTS = 1 << 5, /* a type has no sample, so the solver finds its values */
    LESSON_TAKEN_IDENTITY = 1 << 6,
    LESSON_UNHEARD = 1 << 7,   /* the conditions of the bindings that it would start are false */
    LESSON_NAMESAKES = 1 << 8, /* an input would keep the invariants in the field of its name */
} Lesson;

typedef struct Act {
    ActKind kind;
    const Command *command;
    const Outcome *outcome;
    const Outcome *guide;
    const Outcome *forces; /* an external branch other than the guide */
    bool only_reaches;
    bool is_last;
    bool is_prelude;
    Sender sender;
    Fields inputs;
    const Value **samples; /* per input, filled in on first use, and shared by like acts */
    uint32_t first_sample;
    const Value *caller;
    uint32_t subject;
    uint32_t taken;    /* the slot of LESSON_TAKEN_IDENTITY */
    uint32_t route_of; /* the slot whose route it is a leg of; a new route replaces it */
    uint32_t repeat;
    const Field *counts_by_one; /* the input that a repeated act adds, and which is sent as 1 */
    LIST(Touch) touches;
    LIST(Bound) bounds;
    LIST(Pin) pins;
    unsigned lessons;
    Outcomes refuted; /* branches whose guards have to be false */
    Outcomes decided; /* or at least not unknown */
} Act;

typedef struct Mended {
    uint32_t slot;
    uint32_t field;
} Mended;

typedef struct Plan {
    const Script *script;
    const Goal *goal;
    Arena *arena;
    LIST(Act) acts;
    LIST(Slot) slots;
    Indexes others;
    LIST(Mended) mended;
    Indexes added; /* the entity of each repair that added rows */
    Outcomes banned;
    const Chain *creating; /* Entity: those whose creation is being planned */
    uint32_t depth;        /* of the rows being arranged, each for the sake of the one before */
    uint32_t samples;
    bool is_too_deep;
    bool adopts;
    bool arranges_owners;
    bool shares_parents;
    bool has_owner;
    bool has_shared_parent;
    const Entity *renewed_parent; /* the next one of these is not shared */
    SolveClock clock;
    int64_t wait; /* passes before the first command that compares a stored value with `now` */

} Plan;

typedef struct Repetition {
    uint32_t runs;
    const Field *counts_by_one;
} Repetition;

/* plan.c */
bool plan_start(Plan *plan);
Plan plan_copy(const Plan *plan);
bool plan_adopts(const Plan *plan, const Row *row);
/* Where the clock is held for this act. */
int64_t plan_clock(const Plan *plan, uint32_t time);
uint32_t plan_last(const Plan *plan);
const Value *plan_sample(const Plan *plan, const Act *act, const Field *input);
const Touch *act_touch(const Act *act, uint32_t slot);
const Bound *act_bound(const Act *act, const Field *input);
/* The row's state as the act at `time` comes; NULL before it is created, and once deleted. */
const State *plan_state(const Plan *plan, uint32_t slot, uint32_t time);
void act_pin(Plan *plan, Act *act, Pin pin);
/* Each of these is false if some row that it needs cannot be arranged. */
bool plan_add_row(Plan *plan, const Entity *entity, uint32_t time, uint32_t *slot);
bool plan_add_writer(Plan *plan, const Outcome *writer, uint32_t slot, uint32_t time,
                     Repetition repetition, const State *state);
bool plan_add_set_writer(Plan *plan, Leg leg, uint32_t slot, uint32_t time);
bool plan_reroute(Plan *plan, uint32_t slot, bool keeps_creation);

/* A stored value that a diagnosis may change. */
typedef struct Slack {
    uint32_t slot;
    const Field *field;
    uint32_t time;
    const Term *held;
    const Term *free;
    bool is_chosen; /* `held` comes from an input */
    const Formula *unchanged;
} Slack;

/* Rows that a diagnosis may suppose. */
typedef struct Shortage {
    const Entity *entity;
    uint32_t time;
    uint32_t count;
    const Path *reference; /* NULL for a row set */
    const Formula *flag;
    uint32_t surplus; /* instead, a slot whose row has to go; else NO_SLOT */
} Shortage;

/* Stored values of one row that a diagnosis is sure to leave alone, and so need no slack. */
typedef struct Frozen {
    uint32_t slot;
    uint32_t time;
    bool *fields; /* NULL if there are none */
} Frozen;

typedef struct ActTerms {
    const Term **inputs;
    const Term **caller;
} ActTerms;

struct Terms {
    const Plan *plan;
    Work *work;
    Arena *arena;
    Solver *solver;
    bool diagnoses;
    bool omits_alternatives;
    bool read_rows;
    uint32_t spares; /* how many of the values that only alternatives read keep their slack */
    Frozen frozen;
    ActTerms *acts;
    const Term **params;
    Map written;
    LIST(Slack) slacks;
    LIST(Shortage) shortages;
    Formulas preferences;
};

/* A row as the acts before `time` leave it. */
typedef struct RowRef {
    uint32_t slot;
    const Row *row; /* of the world, and in no slot */
} RowRef;

typedef struct Scope {
    TermScope base;
    Terms *terms;
    uint32_t act;  /* whose input and caller are read */
    uint32_t time; /* usually the same */
    RowRef subject;
    RowRef row;
    const Term *element; /* of an `each` */
    const Emission *heard;
    uint32_t supposed_row;
    uint32_t supposed_slot;
    const Term *supposed;
    bool is_after; /* rows show what this act writes */
} Scope;

/* terms.c */
Terms *terms_new(const Plan *plan, bool diagnoses);
Scope *scope_of_act(Terms *terms, uint32_t act);
Scope *scope_with_row(const Scope *scope, RowRef row);
typedef LIST(RowRef) RowRefs;
RowRefs scope_rows(const Scope *scope, const Entity *entity);
/* The slot that the path starts from, or NULL if there is no such row. */
const Field *scope_slot_at(const Scope *scope, RowRef row, const Path *path);
/* The row that the plan itself puts in this reference, or NULL. */
const Bound *scope_bound(const Scope *scope, Via via);
const Term *terms_input(Terms *terms, uint32_t act, const Field *input);

/* histories.c */
const Term *scope_slot(const Scope *scope, RowRef row, const Field *slot);
/* NULL unless a constraint has read that value. */
const Slack *terms_slack(const Terms *terms, uint32_t slot, const Field *field, uint32_t time);
bool scope_has_slack(const Scope *scope, uint32_t slot, const Field *field);
/* By field, but for the identity and the state: what a row holds whatever the inputs are. */
typedef struct Settled {
    const Value **values; /* NULL if nothing wrote it */
    bool *is_open;        /* then the value says nothing */
} Settled;

Settled scope_settled(const Scope *scope, uint32_t slot);
/* The input that the source adds to the slot (a step of 1) or takes from it (-1), or NULL. */
const Field *source_amount(const Source *source, const Command *command, const Field *slot,
                           Number *step);
/* The slot whose minted identity this stands for until the plan runs, or NO_SLOT. */
uint32_t placeholder_slot(const Value *value);

/* computed.c */
const Term *computed_expr(const Scope *scope, const Expr *expr);
const Term *computed_append(const Scope *scope, const Source *source, const Field *slot);
const Term *computed_related(const Scope *scope, const Source *source);
const Term *computed_selected(const Scope *scope, const Source *source);

/* guard_formulas.c */
const Formula *scope_row_set(const Scope *scope, const RowSet *set, Truth truth);
const Formula *scope_is_absent(const Scope *scope, const Path *path);
const Formula *scope_state_among(const Scope *scope, uint32_t slot, States states);

/* constraints.c */
bool plan_has_constraints(const Plan *plan);
void terms_constrain(Terms *terms);

/* rehearse.c */
typedef enum Rehearsal { REHEARSAL_PASSED, REHEARSAL_TAUGHT, REHEARSAL_FAILED } Rehearsal;

/* Runs the plan on the interpreter, with the solver's values if there are `terms`. If an act goes
 * astray, *astray is its place. */
Rehearsal plan_rehearse(Plan *plan, Terms *terms, Reached *reached, uint32_t *astray);
