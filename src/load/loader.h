/* What the parts of the loader share.
 *
 * Loading never stops at an error. The declaration being read is withheld instead, and so in the
 * end is each one that refers to it. Only withheld declarations hold NULL pointers or the unknown
 * type, and whatever meets one of those stays silent, since the cause has been reported. */
#pragma once

#include "base/yaml.h"
#include "model/spec.h"

#define NEWEST_FORMAT 37

/* The number in a diagnostic's code. */
typedef enum Fault {
    FAULT_UNDECLARED = 1,
    FAULT_MISMATCH = 2,
    FAULT_UNOBSERVABLE = 3,
    FAULT_CONFLICT = 4,
    FAULT_MISSING = 5,
    FAULT_DUPLICATE = 6,
    FAULT_EMPTY = 7,
    FAULT_SELF_REFERENCE = 8,
    FAULT_UNSUPPORTED = 9,
    FAULT_MISSPELLED = 10,
    FAULT_STATE = 11,
    FAULT_UNREADABLE = 12,
    FAULT_ACCESSOR_DEPTH = 13,
    FAULT_ACCESSOR_TRAVERSAL = 14,
    FAULT_NULL_COMPARISON = 17,
} Fault;

typedef LIST(const Yaml *) Nodes;
typedef LIST(YamlEntry) Entries;
typedef LIST(const Entity *) Entities;

typedef struct Declaration Declaration;
typedef LIST(Declaration *) Declarations;

struct Declaration {
    DeclarationKind kind;
    const char *family; /* of its diagnostics' codes */
    Name name;
    Span name_span;
    const Yaml *node;
    const Domain *domain;
    void *object; /* the Type, Entity, Command and so on */
    bool is_withheld;
    bool is_broken; /* so misshapen that nothing can be looked up in it */
    Declarations users;
};

typedef struct Loader {
    Arena *arena;
    Arena *scratch; /* lives until loading ends */
    Diags *diags;
    Spec *spec;
    Nodes roots; /* one for each file */
    const Yaml *header;
    Declaration *current;
    Declarations declared[DECLARATION_KIND_COUNT]; /* in name order */
    Map by_name[DECLARATION_KIND_COUNT];
    const Type *unknown;
    Map identified;     /* an identity's type to its Entities */
    Map states;         /* an Entity to the Map of its states by name */
    Map transitions;    /* `<Entity>.<transition>` to the Transition */
    Map holders;        /* a Command or a View to the Actors whose `may` names it */
    Map group_outcomes; /* a Command to the Nodes that outcome groups add to it */
    Map referents;      /* a slot to the Entity that a relation says it refers to */
    Map members;        /* a Component to the Declarations that it owns, accepts and publishes */
    Map performed;      /* by span_key: the transitions that some outcome names */
    Map conversions;
    Map fixtures; /* a name to its Type */
    Map grants;   /* an Actor to the Declarations that its `may` names */
    Map reported;
    bool last_was_repeat;
    bool lacks_declarations; /* some were unreadable, so an unknown name proves nothing */
    bool lacks_conversions;
    bool lacks_moves; /* some outcome may perform a transition that we could not identify */
    bool lacks_identities;
} Loader;

/* Reporting. Each error withholds the current declaration. */
void load_error(Loader *loader, Span span, Fault fault, const char *format, ...)
    __attribute__((format(printf, 4, 5)));
void load_error_in(Loader *loader, const char *family, Span span, Fault fault, const char *format,
                   ...) __attribute__((format(printf, 5, 6)));
void load_hint(Loader *loader, const char *hint);
void load_suggest(Loader *loader, const char *wrong, Strings candidates);
void load_withhold(Loader *loader);
/* Starts on something that nothing refers to by name, such as a conversion. */
Declaration *load_enter_anonymous(Loader *loader, const char *family);
const char *declaration_noun(DeclarationKind kind);
void declarations_sort(Declarations declarations);
Hash span_key(Span span);
Span span_of_entry(const YamlEntry *entry);

/* Names. Each lookup gives NULL after reporting, or silently if the declaration is broken. */
Declaration *load_find(const Loader *loader, DeclarationKind kind, Name name);
void *load_use(Loader *loader, Declaration *declaration);
void *load_named(Loader *loader, DeclarationKind kind, Name name, Span span);
void *load_reference(Loader *loader, DeclarationKind kind, const Yaml *node);
/* The message reads "is not <noun> of <owner>". */
const Field *load_field_named(Loader *loader, Fields fields, Name name, Span span, Fault fault,
                              const char *noun, const char *owner);
/* Reports the second use of a name in `seen`. */
bool load_name_is_new(Loader *loader, Map *seen, Name name, Span span, const char *noun);
Strings fields_names(Arena *arena, Fields fields);

/* The list that `lists` holds for `key`, which starts out empty. */
void *load_list_for(Arena *arena, Map *lists, const void *key);

/* Stages, in the order in which they run. */
void load_header(Loader *loader);
void load_declare(Loader *loader);
void load_type_shape(Loader *loader, Type *type, const Yaml *node);
void load_entity_shape(Loader *loader, Entity *entity, const Yaml *node);
void load_event(Loader *loader, Event *event, const Yaml *node);
void load_declared_error(Loader *loader, Error *error, const Yaml *node);
void load_actor(Loader *loader, Actor *actor, const Yaml *node);
void load_break_type_cycles(Loader *loader);
void load_type_rules(Loader *loader, Type *type, const Yaml *node);
void load_entity_rules(Loader *loader, Entity *entity, const Yaml *node);
void load_conversions(Loader *loader, const Yaml *list);
void load_grants(Loader *loader);
void load_outcome_groups(Loader *loader);
void load_command(Loader *loader, Command *command, const Yaml *node);
void load_view(Loader *loader, View *view, const Yaml *node);
void load_component(Loader *loader, Component *component, const Yaml *node);
void load_binding(Loader *loader, Binding *binding, const Yaml *node);
void load_preconditions(Loader *loader, const Yaml *list);
void load_topology(Loader *loader);
/* Fills the Spec's lists, indexes and rule ids from the declarations that are not withheld. */
void load_link(Loader *loader);
