/* Which declarations can influence which. Nodes go by name, so several revisions of a
 * specification can share one graph, which then has the edges of each. */
#pragma once

#include "mutate/mutate.h"

typedef enum Revision { REVISION_PRESENT, REVISION_PAST, REVISION_COUNT } Revision;

typedef struct Declared Declared;
typedef LIST(Declared *) Declareds;

struct Declared {
    DeclarationKind kind;
    Name name;
    uint32_t index;
    const Value *document[REVISION_COUNT]; /* canonical; NULL where the revision lacks it */
    Hash meaning[REVISION_COUNT];          /* of that, and of what others declare about it */
    Declareds names;                       /* what its document mentions */
    Declareds influences;
    Declareds influenced_by;
};

typedef struct Graph {
    Arena *arena;
    Declareds nodes;
    Map by_name[DECLARATION_KIND_COUNT];
} Graph;

/* Start with (Graph){.arena = arena}. The cost is the specification's size. */
void graph_add_revision(Graph *graph, const Spec *spec, Revision revision);
Declared *graph_find(const Graph *graph, DeclarationKind kind, const char *name);
/* The command, view, binding or entity that the site lies in. */
Declared *graph_home(const Graph *graph, const Site *site);
/* The declarations whose full names occur in the text. */
void graph_collect_named(const Graph *graph, const char *text, Declareds *named);
/* A type, event, error or actor, which does nothing by itself. */
bool declared_is_passive(const Declared *node);

/* Calls `visit` with each key and each text in a document. */
void document_each_text(const Value *document, void (*visit)(void *context, const char *text),
                        void *context);
