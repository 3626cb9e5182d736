/* What the parts of the compiler of authored scenarios share. Each reports what it finds and goes
 * on, so that one pass gives every error. A NULL node was missing or has been reported already. */
#pragma once

#include "base/yaml.h"
#include "interp/interp.h"
#include "suite/authored.h"
#include "suite/members.h"

#define AUTHORED_FORMAT "ess-scenario/"

enum {
    AUTHORED_SETUP = 2,
    AUTHORED_FIXTURES = 3,
    AUTHORED_RESPONSES = 4,
    AUTHORED_CALLERS = 5,
    AUTHORED_NEWEST = 6,
};

/* The number in ESS-AUTHOR-NNN. */
typedef enum AuthorCode {
    AUTHOR_UNREADABLE = 1,
    AUTHOR_UNKNOWN_FORMAT,
    AUTHOR_DUPLICATE,
    AUTHOR_NO_DOMAIN,
    AUTHOR_NO_ENTITY,
    AUTHOR_NO_COMMAND,
    AUTHOR_NO_OUTCOME,
    AUTHOR_NO_ACTOR,
    AUTHOR_NOT_GRANTED,
    AUTHOR_NO_EVENT,
    AUTHOR_NO_ERROR,
    AUTHOR_NO_VIEW,
    AUTHOR_NO_FIELD,
    AUTHOR_MISSING_FIELD,
    AUTHOR_WRONG_TYPE,
    AUTHOR_NO_VARIANT,
    AUTHOR_NO_STATE,
    AUTHOR_NO_INSTANCE,
    AUTHOR_UNBOUND_INSTANCE,
    AUTHOR_UNOBSERVED_EVENT,
    AUTHOR_NEEDS_LITERAL,
    AUTHOR_NOT_AN_IDENTITY,
    AUTHOR_NOT_RISING,
    AUTHOR_UNORDERED,
    AUTHOR_NOT_ONE_CLAIM,
    AUTHOR_UNPUBLISHED_FIELD,
    AUTHOR_DOES_NOTHING,
    AUTHOR_UNMARKED,
    AUTHOR_REPEATED_MARK,
    AUTHOR_ZERO_WINDOW,
    AUTHOR_QUIET_ABOUT_NOTHING,
    AUTHOR_WINDOW_CONTRADICTS,
    AUTHOR_NOT_ONE_BOUND,
    AUTHOR_HALTS_AT_ZERO,
    AUTHOR_BAD_PREDICATE,
    AUTHOR_NEEDS_EXTERNAL = 37,
    AUTHOR_GRANTED,
    AUTHOR_BAD_REFUSAL,
    AUTHOR_NO_HOLDER,
    AUTHOR_OTHER_BRANCH,
    AUTHOR_GENERATED_VALUE,
    AUTHOR_TIED_HEAD,
    AUTHOR_SYSTEM_ACTOR,
    AUTHOR_AWAITS_NO_ROW,
    AUTHOR_CLAIMS_UNISSUED,
    AUTHOR_REPEATED_KEY,
} AuthorCode;

typedef struct Instance {
    Name name;
    const Entity *entity;
    bool is_bound;
    const Value *identity; /* with `setup` */
} Instance;

typedef struct Mark {
    Name name;
    int64_t at;
} Mark;

typedef struct Author {
    Arena *arena;
    const Model *model;
    Diags *diags;
    unsigned version;
    Steps steps;
    Fields fixtures;
    Map instances;
    Names instance_names;
    Map identities; /* of the rows set up */
    Map required_events;
    LIST(Mark) marks;
    int64_t at; /* of the latest act, in epoch seconds */
    /* What the steps so far leave in the store, for as long as their literals decide it. */
    World world;
    bool knows_world;
} Author;

/* author.c */
const char *author_code(Arena *arena, AuthorCode code);
void author_error(Author *author, const Yaml *node, AuthorCode code, const char *format, ...)
    __attribute__((format(printf, 4, 5)));
/* A mapping with only these keys, of which the first `required` must be there. */
bool author_map(Author *author, const Yaml *node, size_t required, const char *const *keys);
#define AUTHOR_MAP(author, node, required, ...)                                                    \
    author_map((author), (node), (required), (const char *const[]){__VA_ARGS__, NULL})
/* NULL if it is missing or null. It is an error in a document older than `version`. */
const Yaml *author_get(Author *author, const Yaml *map, const char *key, unsigned version);

typedef LIST(const Yaml *) Nodes;

Nodes author_list(Author *author, const Yaml *map, const char *key);
Name author_name(Author *author, const Yaml *node);
/* The name of an instance, an instant or the scenario itself. */
Name author_local_name(Author *author, const Yaml *node);
bool author_count(Author *author, const Yaml *node, int64_t *count);
const void *author_declaration(Author *author, const Yaml *node, DeclarationKind kind);
/* Reports that `name`, at `node`, is not a `what` of `owner`, and suggests the nearest that is. */
void author_undeclared(Author *author, const Yaml *node, AuthorCode code, const char *what,
                       const char *owner, Names candidates);
const Field *author_field(Author *author, const Yaml *node, Fields fields, const char *owner);
Instance *author_instance(Author *author, const Yaml *node);

/* author_values.c */
typedef enum Usage {
    USAGE_INPUT,   /* with references at any depth */
    USAGE_SETUP,   /* literal, and within its type's constraints */
    USAGE_CALLER,  /* an instance with `setup` stands for its identity */
    USAGE_ROW,     /* a claim, with references at any depth */
    USAGE_PAYLOAD, /* a claim, with references as whole fields */
    USAGE_LITERAL, /* a claim, literal */
} Usage;

bool author_is_reference(const Yaml *node);
/* Never NULL: after an error, something stands in. */
const Value *author_value(Author *author, const Yaml *node, const Type *type, Usage usage);
/* With a `place`, every required field must be there; it is blamed if there is no `node`. */
const Value *author_record(Author *author, const Yaml *node, const Yaml *place, Fields fields,
                           const char *owner, Usage usage);

typedef struct Act {
    const Yaml *node;
    const Command *command;
    const Actor *actor;
    const Outcome *outcome;
    const Value *input;
    bool decides_by_input; /* the input is whole and well typed, so guards can be tried on it */
} Act;

/* author_act.c, author_time.c and author_assert.c each add their steps. */
void author_act(Author *author, const Yaml *node);
void author_time(Author *author, const Yaml *act);
void author_mark(Author *author, const Yaml *act);
void author_assertion(Author *author, const Yaml *node);

/* author_checks.c: claims that no correct target could meet. */
void author_check_sender(Author *author, const Act *act, bool is_refused);
void author_check_caller(Author *author, const Act *act, const Value *caller);
void author_check_outcome(Author *author, const Act *act);
void author_check_error(Author *author, const Act *act, const Yaml *node, const Error *error);
void author_check_event(Author *author, const Act *act, const Yaml *claim, const Event *event);

/* author_replay.c: follows the store, to refuse an act whose answer rests on a tie. */
void author_replay_setup(Author *author, const Entity *entity, const Step *step);
void author_replay_act(Author *author, const Act *act);

/* authored.c. NULL after an error. */
const Scenario *author_scenario(Arena *arena, const Model *model, const Yaml *root, Diags *diags);
