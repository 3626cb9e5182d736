/* One object of the canonical model, being built. Private to printing. */
#pragma once

#include "model/model.h"

typedef struct Canon {
    Arena *arena;
    const Model *model;
    Members members;
} Canon;

Canon canon_child(const Canon *parent);
const Value *canon_value(const Canon *canon);
void canon_push(Values *items, const Canon *item);

/* Each adds nothing for NULL, false, zero or an empty collection. */
void canon_add(Canon *canon, const char *key, const Value *value);
void canon_text(Canon *canon, const char *key, const char *text);
void canon_flag(Canon *canon, const char *key, bool is_set);
void canon_count(Canon *canon, const char *key, int64_t count);
void canon_pred(Canon *canon, const char *key, const Pred *pred);
void canon_list(Canon *canon, const char *key, Values items);
void canon_fields(Canon *canon, const char *key, Fields fields);
/* Sorts the names in place. */
void canon_set(Canon *canon, const char *key, Strings names);
void canon_via(Canon *canon, Via via);

/* The names of a list of pointers, as a set. */
#define CANON_NAMES(canon, key, list)                                                              \
    do {                                                                                           \
        Strings listed_names = {0};                                                                \
        EACH (listed, list)                                                                        \
            PUSH((canon)->arena, listed_names, (*listed)->name);                                   \
        canon_set(canon, key, listed_names);                                                       \
    } while (0)

void canon_command(Canon *canon, const void *declaration);
void canon_binding(Canon *canon, const void *declaration);
const Value *canon_precondition(const Canon *parent, const Precondition *precondition);
