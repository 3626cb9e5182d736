/* One read of a view. Private to the interpreter. */
#pragma once

#include "interp/interp.h"

typedef struct Query {
    const Interp *interp;
    Arena *arena;
    const View *view;
    const Rows *focus;
    Map *projections; /* may be NULL; never with a focus */
    Env env;
    ViewAnswer *answer;
} Query;

/* Records why there is no answer. Always false. */
bool query_stop(Query *query, const char *reason);
/* What the column projects from the row, or aggregates; null if absent, NULL after query_stop. */
const Value *query_cell(Query *query, const Column *column, const Row *row);
/* Adds a row to the answer for each group of these rows. */
bool query_aggregate(Query *query, Rows rows);
