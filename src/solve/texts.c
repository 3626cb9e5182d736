/* Text cells and the atoms over them. */
#include "solve/texts.h"

#include "solve/numbers.h"
#include "solve/wording.h"

Cell *text_cell(Engine *engine, Slice preferred, TypeKind form, const char *alphabet)
{
    Cell *cell = cell_new(engine, CELL_TEXT, (Content){.text = preferred});
    cell->form = form;
    cell->alphabet = alphabet;
    if (!wanted_admits(&(Wanted){.form = form, .alphabet = alphabet}, preferred))
        cell_touch(engine, cell);
    return cell;
}

static Cell *length_cell(Engine *engine, Cell *text, Cell **length, size_t preferred)
{
    if (*length)
        return *length;
    *length = index_cell(engine, preferred, INT64_MAX);
    (*length)->measured = text;
    if (text->count && text->bytes)
        engine_require(engine, number_atom(engine, text->count, text->bytes, CMP_LE, number_of(0)));
    return *length;
}

Cell *text_count_cell(Engine *engine, Cell *text)
{
    Slice preferred = text->preferred.text;
    return length_cell(engine, text, &text->count, utf8_count(preferred.bytes, preferred.length));
}

Cell *text_bytes_cell(Engine *engine, Cell *text)
{
    return length_cell(engine, text, &text->bytes, text->preferred.text.length);
}

static bool is_identity(TextCheck check)
{
    return check.relation == TEXTS_EQUAL && !check.folds_case && !check.trims;
}

bool text_atom_is_identity(const Node *atom)
{
    return is_identity(atom->check);
}

Literal text_atom(Engine *engine, TextCheck check, TextSide subject, TextSide pattern)
{
    if (!subject.cell && !pattern.cell)
        return literal_if(check_holds(check, subject.text, pattern.text));
    if (subject.cell == pattern.cell && !check.trims)
        return literal_if(check.relation != TEXTS_LESS);
    if (is_identity(check) &&
        (!subject.cell || (pattern.cell && pattern.cell->id < subject.cell->id)))
        return text_atom(engine, check, pattern, subject);
    Slice constant = subject.cell ? pattern.text : subject.text;
    Hash key = {0};
    hash_word(&key, (uint64_t)(subject.cell ? subject.cell->id : 0) << 32 |
                        (pattern.cell ? pattern.cell->id : 0));
    hash_word(&key, (uint64_t)check.relation << 10 | (uint64_t)check.folds_case << 9 |
                        (uint64_t)check.trims << 8 | NODE_TEXT);
    if (!subject.cell || !pattern.cell)
        hash_bytes(&key, constant.bytes, constant.length);
    Node *atom = map_get_hash(&engine->atoms, key);
    if (!atom) {
        atom = node_new(engine, NODE_TEXT);
        atom->left = subject.cell;
        atom->right = pattern.cell;
        atom->check = check;
        atom->constant = constant;
        map_put_hash(engine->arena, &engine->atoms, key, atom);
    }
    return (Literal){atom, false};
}

Literal text_is(Engine *engine, Cell *cell, Slice text)
{
    return text_atom(engine, (TextCheck){.relation = TEXTS_EQUAL}, (TextSide){.cell = cell},
                     (TextSide){.text = text});
}

bool text_atom_holds(const Node *atom)
{
    return check_holds(atom->check, atom->left ? atom->left->value.text : atom->constant,
                       atom->right ? atom->right->value.text : atom->constant);
}

void texts_assign(Engine *engine, Literal literal)
{
    Node *atom = literal.node;
    if (text_atom_holds(atom) == literal.negated)
        cell_touch(engine, atom->left ? atom->left : atom->right);
    if (atom->right && atom->right != atom->left)
        PUSH(engine->arena, atom->right->links, literal);
    if (!atom->left)
        return;
    PUSH(engine->arena, atom->left->links, literal);
    if (!literal.negated && !atom->right && is_identity(atom->check) && !atom->left->decider)
        atom->left->decider = atom;
}

static void unlink_last(Engine *engine, Cell *cell, const Node *atom)
{
    cell->links.count--;
    if (cell->decider == atom)
        cell->decider = NULL;
    cell_touch(engine, cell);
}

void texts_unassign(Engine *engine, Node *atom)
{
    if (atom->left)
        unlink_last(engine, atom->left, atom);
    if (atom->right && atom->right != atom->left)
        unlink_last(engine, atom->right, atom);
}

bool texts_refute(Literal literal, Literal *reason)
{
    const Node *atom = literal.node;
    Node *pin = (atom->left ? atom->left : atom->right)->decider;
    if (!pin || (atom->left && atom->right))
        return false;
    *reason = (Literal){pin, false};
    return literal.negated == check_holds(atom->check, atom->left ? pin->constant : atom->constant,
                                          atom->left ? atom->constant : pin->constant);
}
