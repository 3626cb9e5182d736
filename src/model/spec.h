/* A loaded specification: immutable, and shared between threads.
 *
 * Whatever a mutant may edit sits behind a Rule and is read through a Model (model.h), which
 * overlays the patch and records the read. Everything else here is the same in every mutant.
 * Lists of declarations are in name order unless they say otherwise. */
#pragma once

#include "base/map.h"
#include "model/pred.h"

typedef struct Actor Actor;
typedef struct Binding Binding;
typedef struct Command Command;
typedef struct Component Component;
typedef struct Outcome Outcome;
typedef struct Source Source;
typedef struct Transition Transition;
typedef struct View View;

typedef LIST(const Actor *) Actors;
typedef LIST(const Binding *) Bindings;
typedef LIST(const Command *) Commands;
typedef LIST(const Component *) Components;
typedef LIST(const Outcome *) Outcomes;
typedef LIST(const Transition *) Transitions;
typedef LIST(const View *) Views;

typedef enum RuleKind {
    RULE_GUARD,    /* of an Outcome: Guard */
    RULE_EFFECT,   /* of an Outcome: Effect */
    RULE_RESULT,   /* of an Outcome: Result */
    RULE_BRANCHES, /* of a Command: Outcomes, as declared */
    RULE_HOLDERS,  /* of a Command: Actors */
    RULE_MOVE,     /* of a Transition: Move */
    RULE_ARRIVALS, /* of a State: the Transitions into it; derived */
    RULE_EMITTERS, /* of an Event: the Outcomes that emit it, by outcome_compare; derived */
    RULE_FILTER,   /* of a View: Pred, or NULL */
    RULE_RANKING,  /* of a View: SortKeys */
    RULE_REACTION, /* of a Binding: Reaction */
} RuleKind;

typedef struct Rule {
    RuleKind kind;
    uint32_t id; /* below Spec.rule_count */
    const void *owner;
    const void *unedited;
} Rule;

typedef struct Domain {
    Name name;
    const Component *owner;
    LIST(const struct Error *) errors;
    Span span;
} Domain;

typedef struct State {
    Name name;
    const Value *value;
    uint32_t index;
    bool is_terminal;
    Rule arrivals;
    Span span;
} State;

typedef LIST(const State *) States;

typedef struct Move {
    States from; /* as declared */
    const State *to;
} Move;

struct Transition {
    Name name;
    const Entity *entity;
    Rule move;
    Outcomes performers; /* by `instance`, `instances` or `affects`; by outcome_compare */
    Span span;
    const Yaml *node;
};

typedef struct Relation {
    Name name;
    bool owns;
    bool is_many;
    const Entity *source;
    const Entity *target;
    const Field *via; /* a slot of the target if `owns`, else of the source */
    Span span;
} Relation;

enum { SLOT_IDENTITY, SLOT_STATE, SLOT_FIRST_FIELD };

struct Entity {
    Name name;
    uint32_t index;
    const Domain *domain;
    Fields slots;  /* the identity, `state`, then the fields as declared */
    States states; /* as declared */
    const State *initial;
    Transitions transitions;
    Preds invariants;
    LIST(Relation) relations;
    const Relation *owned_by;
    bool is_provided;
    Views views;
    Outcomes creators; /* by `creates`, or by an upserting `each`; by outcome_compare */
    /* Per slot, the outcomes whose own `sets` name it, creators aside; by outcome_compare. A patch
     * may drop a write and never adds one, so read the Effect to be sure. */
    Outcomes *writers;
    Span span;
};

typedef struct Event {
    Name name;
    uint32_t index;
    const Domain *domain;
    Fields fields;
    Components publishers;
    Bindings bindings;
    Rule emitters;
    Span span;
} Event;

typedef struct Error {
    Name name;
    const Domain *domain;
    Fields fields;
    Span span;
} Error;

struct Actor {
    Name name;
    const Domain *domain;
    Fields attributes;
    bool is_system;
    Span span;
    const Yaml *node;
};

typedef struct SortKey {
    Name name;
    uint32_t index; /* a view's column, or a selector's slot */
    bool descends;
    Span span;
    const Yaml *node;
} SortKey;

typedef LIST(SortKey) SortKeys;

/* A reference to a row of `entity`, held at `path` (ROOT_INPUT or ROOT_SUBJECT; ROOT_ROW for a
 * second hop or a view's column). The path may be Optional, or a List in a guard. */
typedef struct Via {
    const Path *path;
    const Entity *entity;
} Via;

typedef struct Assignment {
    const Field *target;
    const Source *source;
    Span span;        /* key and value */
    const Yaml *key;  /* NULL in an assignment that an edit made */
    const Yaml *node; /* the value */
} Assignment;

typedef LIST(Assignment) Assignments; /* as written */

typedef enum SourceKind {
    SOURCE_PATH, /* input, subject, caller, changed, response, payload, element, event, context */
    SOURCE_LITERAL, /* `[]` too */
    SOURCE_GENERATED,
    SOURCE_CLEARED,
    SOURCE_INCREMENT, /* literal */
    SOURCE_ELSE,      /* path, otherwise */
    SOURCE_RELATED,   /* hops, slot */
    SOURCE_SELECTED,  /* entity, where, ranking, slot */
    SOURCE_COUNT,
    SOURCE_MISSING, /* hops[0] */
    SOURCE_APPEND,  /* path */
    SOURCE_EXPR,
    SOURCE_STRUCT,    /* members */
    SOURCE_SELECTION, /* a binding's: selection, and path from ROOT_BINDER `item` */
} SourceKind;

struct Source {
    SourceKind kind;
    const Type *type; /* of what it reads; NULL where it takes its target's */
    const Path *path;
    const Value *literal;
    bool is_present; /* `generated` with `present: true` */
    bool ties_unordered;
    const Source *otherwise;
    LIST(Via) hops;
    const Entity *entity;
    const Pred *where;
    SortKeys ranking;
    const Field *slot;
    const Expr *expr;
    Assignments members;
    uint32_t selection;
    Span span;
};

typedef enum Selector {
    SELECTOR_DEFAULT,
    SELECTOR_WHEN,    /* `when` alone */
    SELECTOR_HELD,    /* when_subject, when_subject_state or when_state_changes */
    SELECTOR_RELATED, /* when_related by `via` */
    SELECTOR_ROW_SET,
    SELECTOR_EXTERNAL,
    SELECTOR_WRONG_STATE,
    SELECTOR_UNKNOWN_INSTANCE,
    SELECTOR_EXISTING_INSTANCE,
    SELECTOR_INPUT_ABSENT,
} Selector;

typedef struct RelatedTest {
    Via via;
    const Pred *predicate; /* NULL is `exists: false` */
} RelatedTest;

typedef enum RowSetTest { ROW_SET_EXISTS, ROW_SET_COUNT, ROW_SET_FORALL } RowSetTest;

typedef struct RowSet {
    const Entity *entity;
    const Pred *where;
    RowSetTest test;
    Comparison comparison; /* `exists: true` is > 0, and `exists: false` is == 0 */
    int64_t bound;
    const Pred *forall;
    Span span; /* of the test */
} RowSet;

typedef enum StateChange { STATE_CHANGE_ANY, STATE_CHANGE_YES, STATE_CHANGE_NO } StateChange;

/* The Kleene conjunction of the parts that are present. */
typedef struct Guard {
    const Pred *when;
    const Pred *subject; /* over ROOT_ROW; `{field, equals}` becomes a comparison */
    bool subject_is_field_form;
    States held;
    StateChange state_change;
    LIST(RelatedTest) related;
    bool related_is_all_form;
    const RowSet *row_set;
} Guard;

typedef enum Action {
    ACTION_NONE,
    ACTION_CREATES,
    ACTION_MOVES,
    ACTION_UPDATES,
    ACTION_DELETES,
    ACTION_PRESERVES,
} Action;

typedef struct Affect {
    const Entity *entity;
    Action action; /* updates (with `each`, an upsert), moves or deletes */
    const Transition *transition;
    const Pred *where; /* with `each`, a filter on the element */
    Assignments sets;
    const Path *each;
    Name binder;
    const Path *instance;
    bool last_wins;
    Span span;
} Affect;

typedef struct Effect {
    Assignments sets;
    const State *into;     /* a creation's state; never NULL for one */
    const Pred *instances; /* NULL unless the outcome acts on a set */
    LIST(Affect) affects;
} Effect;

typedef struct Emission {
    const Event *event;
    Assignments payload;
    bool is_per_row;
    States when_state;
    Span span;
} Emission;

typedef struct Result {
    const Error *error;
    Assignments error_payload;
    bool has_error_payload;
    LIST(Emission) emits;
} Result;

struct Outcome {
    Name name;
    uint32_t index; /* below Spec.outcomes.count */
    const Command *command;
    Selector selector;
    bool is_refusal; /* has an error */
    bool before_row;
    bool compensates;
    bool accepts_nothing;
    bool returns;
    bool from_group;
    Names one_time_response;
    const Outcome *replays;
    Action action;
    const Entity *entity;
    const Transition *transition;
    Name instance;               /* as written; NULL with `instances` */
    const Field *instance_input; /* the input that names an existing subject; NULL for `creates` */
    Rule guard;
    Rule effect;
    Rule result;
    Span span;
    const Yaml *node;
};

struct Command {
    Name name;
    uint32_t index;
    const Domain *domain;
    Fields input;
    Fields response;
    bool response_ignores_undeclared;
    int64_t await_seconds; /* 0 if not stated */
    Rule branches;
    Rule holders;
    Outcomes outcomes; /* in name order, which no patch changes */
    /* What a branch without `instance` means by the subject: the row that its siblings address. */
    const Entity *subject_entity;
    const Field *subject_input;
    Components acceptors;
    bool is_served; /* a `network` component accepts it */
    Bindings invoked_by;
    Span span;
    const Yaml *node;
};

typedef enum Aggregate {
    AGGREGATE_NONE,
    AGGREGATE_COUNT,
    AGGREGATE_COUNT_DISTINCT,
    AGGREGATE_SUM,
    AGGREGATE_MIN,
    AGGREGATE_MAX,
    AGGREGATE_AVG,
} Aggregate;

typedef struct Column {
    Field field;
    const Field *slot; /* projected or aggregated; of `related.entity` for a hop */
    const Expr *expr;  /* instead of a slot */
    Via related;       /* path is NULL unless it is a hop */
    Aggregate aggregate;
    const Pred *where;
    bool skips_absent;
    bool is_group_key;
} Column;

typedef struct Paging {
    const Field *page;
    const Field *size;
    int64_t first_page;
    bool has_total;
} Paging;

struct View {
    Name name;
    uint32_t index;
    const Domain *domain;
    const Entity *source;
    LIST(Column) columns;
    Fields params;
    bool is_eventual;
    bool is_aggregate;
    Indexes group_by; /* columns */
    const Paging *paging;
    const Value *absent_row;
    Actors readers; /* none means open to all */
    Rule filter;
    Rule ranking;
    Span span;
    const Yaml *node;
};

struct Component {
    Name name;
    bool is_served;
    LIST(const Domain *) domains;
    Commands accepts;
    LIST(const Event *) publishes;
    Span span;
};

typedef enum PolicyKind { POLICY_DROP, POLICY_RETRY, POLICY_ESCALATE } PolicyKind;

typedef struct Policy {
    PolicyKind kind;
    int64_t attempts; /* 0 is unbounded */
    Outcomes final;
    const Event *escalation;
    Outcomes outcomes; /* the refusals that it takes; the fallback takes all that no other does */
    bool is_fallback;  /* a single policy is one */
    Span span;
} Policy;

typedef struct Reaction {
    const Pred *where;
    Assignments mapping;
    LIST(Policy) policies;
    bool is_per_refusal;
} Reaction;

typedef struct ListSelection {
    Name name;
    const Path *list;  /* `first`; NULL for `first_present` */
    const Pred *where; /* over ROOT_BINDER `item` */
    Indexes others;    /* `excluding`, or the alternatives of `first_present` */
} ListSelection;

struct Binding {
    Name name;
    const Event *event; /* NULL for a periodic one */
    const Command *command;
    Fields context_fields;
    Fields read_fields;
    Name context_authority;
    const Component *host;
    int64_t period_seconds;
    bool at_least_once;
    LIST(ListSelection) selections;
    Rule reaction;
    Span span;
    const Yaml *node;
};

typedef struct Conversion {
    const Type *from;
    const Type *to;
    Span span;
} Conversion;

typedef struct Precondition {
    const Command *command;
    const Actor *actor;
    const Value *input; /* may hold fixture references */
    Span span;
} Precondition;

typedef enum DeclarationKind {
    DECLARATION_TYPE,
    DECLARATION_ENTITY,
    DECLARATION_COMMAND,
    DECLARATION_EVENT,
    DECLARATION_ERROR,
    DECLARATION_VIEW,
    DECLARATION_ACTOR,
    DECLARATION_DOMAIN,
    DECLARATION_COMPONENT,
    DECLARATION_BINDING,
    DECLARATION_KIND_COUNT,
} DeclarationKind;

typedef struct Spec {
    Name system;
    const char *version; /* `v3` */
    unsigned format;
    LIST(const SourceFile *) files;
    LIST(const Domain *) domains;
    LIST(const Type *) types; /* the declared ones */
    LIST(const Entity *) entities;
    Commands commands;
    Outcomes outcomes; /* of every command, by outcome_compare */
    LIST(const Event *) events;
    LIST(const Error *) errors;
    Views views;
    Actors actors;
    Components components;
    Bindings bindings;
    LIST(Conversion) conversions;
    LIST(Precondition) preconditions; /* as declared */
    uint32_t rule_count;
    Map by_name[DECLARATION_KIND_COUNT]; /* types: every spelling in use */
} Spec;

const Type *spec_type(const Spec *spec, Name name);
const Entity *spec_entity(const Spec *spec, Name name);
const Command *spec_command(const Spec *spec, Name name);
const Event *spec_event(const Spec *spec, Name name);
const Error *spec_error(const Spec *spec, Name name);
const View *spec_view(const Spec *spec, Name name);
const Actor *spec_actor(const Spec *spec, Name name);
const Component *spec_component(const Spec *spec, Name name);
const Binding *spec_binding(const Spec *spec, Name name);
const Outcome *command_outcome(const Command *command, const char *name);
const State *entity_state(const Entity *entity, const char *name);
bool states_contain(States states, const State *state);
bool is_paging_param(const View *view, const Field *param);
const Assignment *assignments_find(Assignments assignments, Name target);
bool bindings_contain(Bindings bindings, const Binding *binding);
bool outcomes_contain(Outcomes outcomes, const Outcome *outcome);
bool source_equal(const Source *left, const Source *right);
/* What a literal or a clearing writes; NULL for any other source. */
const Value *source_fixed_value(const Source *source);
/* In any order. */
bool assignments_equal(Assignments left, Assignments right);
/* The policy that takes this refusal; for NULL, the fallback. */
const Policy *reaction_policy(const Reaction *reaction, const Outcome *refusal);
/* By command name, then by outcome name. */
int outcome_compare(const Outcome *left, const Outcome *right);
/* Assignable, or allowed by a conversion. */
bool spec_permits(const Spec *spec, const Type *source, const Type *destination);
/* It accepts the command, or owns its domain. */
bool component_handles(const Component *component, const Command *command);
/* It publishes the event, or owns its domain. */
bool component_sees(const Component *component, const Event *event);
/* Every path that the source reads, at any depth. */
void source_collect_paths(Arena *arena, const Source *source, Paths *paths);
void assignments_collect_paths(Arena *arena, Assignments assignments, Paths *paths);
