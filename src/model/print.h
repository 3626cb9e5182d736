/* The model as text and as data. */
#pragma once

#include "model/model.h"

/* The display form (A22). */
void pred_print(Text *out, const Pred *pred);
const char *pred_display(Arena *arena, const Pred *pred);
/* The document form, which parses back to the same tree. */
const Value *pred_document(Arena *arena, const Pred *pred);
/* As `sets` would spell it, as data and on one line. */
const Value *source_document(Arena *arena, const Source *source);
const char *source_display(Arena *arena, const Source *source);

/* One declaration in canonical form: its meaning, without layout, comments, prose or positions. */
const Value *model_declaration(Arena *arena, const Model *model, DeclarationKind kind, Name name);
/* The whole canonical model on one line, with no final LF: `ir.json`, and what `spec_digest`
 * hashes. Its cost is the specification's size. */
void model_write(Text *out, const Model *model);
const char *model_digest(Arena *arena, const Model *model);
