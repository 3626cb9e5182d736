/* The theory of text: equality classes, byte order, parts, lengths, alphabets and forms. */
#pragma once

#include "solve/engine.h"

Cell *text_cell(Engine *engine, Slice preferred, TypeKind form, const char *alphabet);
Cell *text_count_cell(Engine *engine, Cell *text);
Cell *text_bytes_cell(Engine *engine, Cell *text);
Literal text_atom(Engine *engine, TextCheck check, TextSide subject, TextSide pattern);
Literal text_is(Engine *engine, Cell *cell, Slice text);

/* Plain equality, with no folding or trimming. */
bool text_atom_is_identity(const Node *atom);
bool text_atom_holds(const Node *atom);
void texts_assign(Engine *engine, Literal literal);
void texts_unassign(Engine *engine, Node *atom);
/* Whether one asserted literal, put in *reason, rules this one out. */
bool texts_refute(Literal literal, Literal *reason);
/* Gives the cell's cluster values that its assigned atoms and lengths allow, or adds a lemma. */
void texts_repair(Engine *engine, Cell *cell);
/* Adds the lemmas by which these asserted literals imply others: order is transitive, a start is a
 * part, a part is no longer than the whole. False if they add nothing. */
bool texts_deduce(Engine *engine, Literals links);
