/* What the display, document and canonical forms share. Private to printing. */
#pragma once

#include "model/spec.h"

bool path_counts_bytes(const Path *path);
/* Its text without the `utf8_bytes` selector. */
const char *path_before_bytes(Arena *arena, const Path *path);
/* On the right of a comparison, one bare word may be taken for a literal. */
bool path_reads_as_text(const Path *path);
/* Its size and unit, without the sign. */
void offset_print(Text *out, const Operand *operand);
void now_print(Text *out, const Operand *operand);
bool pred_is_tagged_timestamp(const Pred *pred);
const char *text_test_keyword(const Pred *pred);
const char *distinct_kind(const Pred *pred);
Strings window_days(Arena *arena, Window window);
const char *window_time(Arena *arena, unsigned minutes);
const char *window_offset(Arena *arena, Window window);

/* Rebuilt from the tree, so that blanks and spare parentheses do not count. */
const Value *expr_document(Arena *arena, const Expr *expr);
const Value *assignments_document(Arena *arena, Assignments assignments);
const Value *mapping_document(Arena *arena, const Binding *binding, Assignments mapping);
const Value *via_document(Arena *arena, Via via);
const Value *ranking_document(Arena *arena, SortKeys ranking);
/* `{key: value}`. */
const Value *document_of(Arena *arena, const char *key, const Value *value);
