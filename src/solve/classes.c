/* Repairs a cluster of text cells.
 *
 * Equal cells form a class. Classes get their texts one at a time, each under its atoms against
 * constants and against the classes before it. Lengths are number cells and have been settled, so a
 * length that cannot be met goes back to the search as a lemma. */
#include <string.h>

#include "model/conform.h"
#include "solve/numbers.h"
#include "solve/texts.h"
#include "solve/wording.h"

/* Lemmas that rule out one text or one length. They are exact, but may go on for ever. */
#define MOST_GUESSES 48

typedef struct Class {
    struct Class *leader;
    Cells members;
    Node *pin;
    Cell *count;
    Cell *bytes;
    const char *alphabet;
    TypeKind form;
    bool is_chosen;
    bool is_visited;
    Slice text;
} Class;

typedef struct Repair {
    Engine *engine;
    Cells cluster;
    Class *classes; /* by slot; only leaders count */
    LIST(Class *) leaders;
    Literals equalities;
    uint32_t variation;
} Repair;

/* What a class must meet, and the grounds: asserted premises, and choices that could be undone. */
typedef struct Demand {
    Wanted wanted;
    Literals premises;
    Cells choices;
} Demand;

static Class *class_of(const Repair *repair, const Cell *cell)
{
    Class *class = &repair->classes[cell->slot];
    while (class->leader != class)
        class = class->leader = class->leader->leader;
    return class;
}

static Literals equalities_and(Repair *repair, Literal first, Literal second)
{
    Literals premises = repair->equalities;
    UNSHARE(repair->engine->spare, premises);
    PUSH(repair->engine->spare, premises, first);
    PUSH(repair->engine->spare, premises, second);
    return premises;
}

static void merge_equal_cells(Repair *repair)
{
    for (uint32_t i = 0; i < repair->cluster.count; i++)
        repair->classes[i].leader = &repair->classes[i];
    EACH (cell, repair->cluster) {
        EACH (link, (*cell)->links) {
            const Node *atom = link->node;
            if (link->negated || atom->left != *cell || !atom->right ||
                !text_atom_is_identity(atom))
                continue;
            Class *one = class_of(repair, atom->left), *other = class_of(repair, atom->right);
            if (one == other)
                continue;
            (one < other ? other : one)->leader = one < other ? one : other;
            PUSH(repair->engine->spare, repair->equalities, *link);
        }
    }
}

static bool share_length(Repair *repair, Cell **shared, Cell *length)
{
    if (!*shared)
        *shared = length;
    if (!length || length->value.number.units == (*shared)->value.number.units)
        return true;
    engine_lemma(repair->engine, repair->equalities,
                 number_atom(repair->engine, *shared, length, CMP_EQ, number_of(0)));
    return false;
}

static bool gather_members(Repair *repair)
{
    Arena *arena = repair->engine->spare;
    EACH (member, repair->cluster) {
        Cell *cell = *member;
        Class *class = class_of(repair, cell);
        if (!class->members.count)
            PUSH(arena, repair->leaders, class);
        PUSH(arena, class->members, cell);
        class->pin = class->pin ? class->pin : cell->decider;
        class->form = class->form == TYPE_STRING ? cell->form : class->form;
        class->alphabet = alphabet_common(arena, class->alphabet, cell->alphabet);
        if (!share_length(repair, &class->count, cell->count) ||
            !share_length(repair, &class->bytes, cell->bytes))
            return false;
    }
    return true;
}

static size_t length_in(const Cell *length)
{
    return length ? (size_t)length->value.number.units : ANY_LENGTH;
}

static Literal pin_of(const Class *class)
{
    return (Literal){class->pin, false};
}

/* With `is_firm`, leaves out what rests on a text that was merely chosen. */
static void add_rule(Repair *repair, Demand *demand, const Cell *cell, Literal link, bool is_firm)
{
    Arena *arena = repair->engine->spare;
    const Node *atom = link.node;
    TextRule rule = {atom->check, atom->left != cell, link.negated, atom->constant};
    Cell *other_cell = rule.is_pattern ? atom->left : atom->right;
    if (other_cell) {
        const Class *other = class_of(repair, other_cell);
        if (!other->is_chosen || (is_firm && !other->pin))
            return;
        rule.other = other->text;
        if (other->pin)
            PUSH(arena, demand->premises, pin_of(other));
        else
            PUSH(arena, demand->choices, other_cell);
    }
    PUSH(arena, demand->premises, link);
    PUSH(arena, demand->wanted.rules, rule);
}

static Demand demand_of(Repair *repair, const Class *class, bool is_firm)
{
    Demand demand = {.wanted = {.alphabet = class->alphabet,
                                .form = class->form,
                                .count = length_in(class->count),
                                .bytes = length_in(class->bytes),
                                .preferred = class->members.items[0]->preferred.text}};
    EACH (cell, class->members) {
        repair->engine->work -= (*cell)->links.count;
        EACH (link, (*cell)->links)
            add_rule(repair, &demand, *cell, *link, is_firm);
    }
    return demand;
}

static bool choose(Class *class, Slice text)
{
    class->text = text;
    class->is_chosen = true;
    return true;
}

static bool has_length(Repair *repair, const Class *class, Cell *length, size_t actual)
{
    if (!length || length_in(length) == actual)
        return true;
    engine_lemma(repair->engine, equalities_and(repair, pin_of(class), ALWAYS),
                 index_atom(repair->engine, length, CMP_EQ, actual));
    return false;
}

static bool refuse(Repair *repair, Literals premises)
{
    engine_lemma(repair->engine, premises, NEVER);
    return false;
}

static const Slice *pinned_side(const Repair *repair, const Node *atom, const Cell *cell,
                                Literal *pin)
{
    const Class *class = cell ? class_of(repair, cell) : NULL;
    *pin = class ? pin_of(class) : ALWAYS;
    if (!class)
        return &atom->constant;
    return class->pin ? &class->pin->constant : NULL;
}

/* Checks an atom whose truth needs no choice: both sides are pinned, or they are one class. */
static bool check_link(Repair *repair, Literal link)
{
    const Node *atom = link.node;
    if (atom->left && atom->right && !atom->check.trims &&
        class_of(repair, atom->left) == class_of(repair, atom->right))
        return link.negated == (atom->check.relation == TEXTS_LESS) ||
               refuse(repair, equalities_and(repair, link, ALWAYS));
    Literal pins[2];
    const Slice *subject = pinned_side(repair, atom, atom->left, &pins[0]);
    const Slice *pattern = pinned_side(repair, atom, atom->right, &pins[1]);
    if (!subject || !pattern || check_holds(atom->check, *subject, *pattern) != link.negated)
        return true;
    Literals premises = equalities_and(repair, pins[0], pins[1]);
    PUSH(repair->engine->spare, premises, link);
    return refuse(repair, premises);
}

static bool check_pins(Repair *repair)
{
    EACH (cell, repair->cluster)
        EACH (link, (*cell)->links)
            if (!check_link(repair, *link))
                return false;
    EACH (leader, repair->leaders) {
        Class *class = *leader;
        if (!class->pin)
            continue;
        Slice text = class->pin->constant;
        if (!wanted_admits(&(Wanted){.alphabet = class->alphabet, .form = class->form}, text))
            return refuse(repair, equalities_and(repair, pin_of(class), ALWAYS));
        if (!has_length(repair, class, class->count, utf8_count(text.bytes, text.length)) ||
            !has_length(repair, class, class->bytes, text.length))
            return false;
        choose(class, text);
    }
    return true;
}

static bool keep_preferred(Class *class, const Wanted *wanted)
{
    EACH (cell, class->members)
        if (wanted_fits(wanted, (*cell)->preferred.text))
            return choose(class, (*cell)->preferred.text);
    return false;
}

static Language find_text(Repair *repair, const Wanted *wanted)
{
    Language language = {.finding = FINDING_TEXT};
    if (wording_guess(repair->engine->spare, wanted, &repair->variation, &language.text))
        return language;
    language = language_search(repair->engine, wanted);
    if (language.finding == FINDING_TEXT && !wanted_fits(wanted, language.text))
        language.finding = FINDING_TOO_HARD;
    return language;
}

static bool choose_text(Repair *repair, Class *class)
{
    Demand demand = demand_of(repair, class, false);
    if (keep_preferred(class, &demand.wanted))
        return true;
    Language language = find_text(repair, &demand.wanted);
    return language.finding == FINDING_TEXT && choose(class, language.text);
}

/* Each way of choosing returns the class that found no text, or NULL. */
static Class *choose_keeping_most(Repair *repair)
{
    EACH (class, repair->leaders) {
        if ((*class)->is_chosen || repair->leaders.count == 1)
            continue;
        Demand demand = demand_of(repair, *class, false);
        keep_preferred(*class, &demand.wanted);
    }
    EACH (class, repair->leaders)
        if (!(*class)->is_chosen && !choose_text(repair, *class))
            return *class;
    return NULL;
}

/* The side that is easier to choose first: the lower of an order, or the part of a whole. */
static const Cell *earlier_side(Literal link)
{
    const Node *atom = link.node;
    if (atom->check.relation == TEXTS_LESS)
        return link.negated ? atom->right : atom->left;
    return atom->check.relation == TEXTS_EQUAL ? NULL : atom->right;
}

static Class *unvisited_predecessor(Repair *repair, const Class *class)
{
    EACH (cell, class->members) {
        EACH (link, (*cell)->links) {
            const Cell *earlier = earlier_side(*link);
            if (earlier && !class_of(repair, earlier)->is_visited)
                return class_of(repair, earlier);
        }
    }
    return NULL;
}

static void forget_choices(Repair *repair)
{
    EACH (class, repair->leaders)
        (*class)->is_visited = (*class)->is_chosen = (*class)->pin != NULL;
}

static Class *choose_starting_with(Repair *repair, Class *first)
{
    forget_choices(repair);
    return choose_text(repair, first) ? choose_keeping_most(repair) : first;
}

static Class *choose_from_below(Repair *repair)
{
    forget_choices(repair);
    LIST(Class *) waiting = {0};
    EACH (leader, repair->leaders) {
        for (Class *next = (*leader)->is_visited ? NULL : *leader; next || waiting.count;) {
            if (next) {
                next->is_visited = true;
                PUSH(repair->engine->spare, waiting, next);
            }
            Class *class = waiting.items[waiting.count - 1];
            next = unvisited_predecessor(repair, class);
            if (!next && !choose_text(repair, class))
                return class;
            waiting.count -= !next;
        }
    }
    return NULL;
}

/* Where `length` lies outside the language's range, the range; else ALWAYS. */
static Literal range_atom(Engine *engine, const Language *language, Measure measure, Cell *length,
                          Cell *less)
{
    size_t value = length_in(length) - (less ? length_in(less) : 0);
    if (length && value < language->least[measure])
        return number_atom(engine, length, less, CMP_GE, number_of(language->least[measure]));
    if (length && value > language->most[measure])
        return number_atom(engine, length, less, CMP_LE, number_of(language->most[measure]));
    return ALWAYS;
}

/* Texts of at most `count` characters have at most so many bytes. */
static Literal density_atom(Engine *engine, const Language *language, const Class *class,
                            Wide count)
{
    Wide bytes = count * (Wide)language->widest - (Wide)language->least[MEASURE_DEFICIT];
    return gate_or(engine, index_atom(engine, class->count, CMP_GT, count),
                   index_atom(engine, class->bytes, CMP_LE, bytes));
}

static Literal other_length(Engine *engine, Cell *length)
{
    return length ? index_atom(engine, length, CMP_NE, length_in(length)) : NEVER;
}

static void give_up(Repair *repair)
{
    Literals premises = cluster_links(repair->engine, repair->cluster);
    EACH (cell, repair->cluster) {
        const Cell *lengths[] = {(*cell)->count, (*cell)->bytes};
        for (size_t i = 0; i < 2 * COUNT_OF(lengths); i++)
            if (lengths[i / 2])
                PUSH(repair->engine->spare, premises, lengths[i / 2]->limits[i % 2]->via);
    }
    engine_give_up(repair->engine, premises);
}

static void explain_lengths(Repair *repair, const Class *class, const Language *language,
                            Literals premises, Literal otherwise)
{
    Engine *engine = repair->engine;
    bool has_both = class->count && class->bytes;
    Literal range = range_atom(engine, language, MEASURE_COUNT, class->count, NULL);
    if (is_always(range))
        range = range_atom(engine, language, MEASURE_BYTES, class->bytes, NULL);
    if (is_always(range) && has_both && length_in(class->bytes) >= length_in(class->count))
        range = range_atom(engine, language, MEASURE_EXCESS, class->bytes, class->count);
    Wide too_few = ((Wide)length_in(class->bytes) + (Wide)language->least[MEASURE_DEFICIT] - 1) /
                   (Wide)language->widest;
    if (!is_always(range)) {
        engine_lemma(engine, premises, gate_or(engine, range, otherwise));
    } else if (has_both && (Wide)length_in(class->count) <= too_few) {
        Literal for_bytes = density_atom(engine, language, class, too_few);
        Literal for_count = density_atom(engine, language, class, length_in(class->count));
        engine_lemma(engine, premises, gate_or(engine, for_bytes, otherwise));
        engine_lemma(engine, premises, gate_or(engine, for_count, otherwise));
    } else if (++engine->guesses <= MOST_GUESSES) {
        Literal differs =
            gate_or(engine, other_length(engine, class->count), other_length(engine, class->bytes));
        engine_lemma(engine, premises, gate_or(engine, differs, otherwise));
    } else {
        give_up(repair);
    }
}

static Slice lasting(Repair *repair, const Cell *cell, Slice text)
{
    if (text.bytes == cell->preferred.text.bytes)
        return text;
    return (Slice){arena_substring(repair->engine->arena, text.bytes, text.length), text.length};
}

static void explain(Repair *repair, const Class *class, Demand demand, const Language *language)
{
    Engine *engine = repair->engine;
    Literal otherwise = NEVER;
    EACH (equality, repair->equalities)
        PUSH(engine->spare, demand.premises, *equality);
    EACH (cell, demand.choices) {
        Slice chosen = lasting(repair, *cell, class_of(repair, *cell)->text);
        otherwise = gate_or(engine, otherwise, negation(text_is(engine, *cell, chosen)));
    }
    if (language->finding == FINDING_NO_TEXT)
        engine_lemma(engine, demand.premises, otherwise);
    else if (language->finding == FINDING_NO_SUCH_LENGTH)
        explain_lengths(repair, class, language, demand.premises, otherwise);
    else
        give_up(repair);
}

/* The most general reason that can be had: a class that fails whatever the others choose, then a
 * consequence of the atoms, and only then the texts that happened to be chosen. */
static void explain_failure(Repair *repair, const Class *failed)
{
    Engine *engine = repair->engine;
    EACH (class, repair->leaders) {
        if ((*class)->pin)
            continue;
        Demand demand = demand_of(repair, *class, true);
        Language language = find_text(repair, &demand.wanted);
        if (language.finding != FINDING_TEXT) {
            explain(repair, *class, demand, &language);
            return;
        }
    }
    if (texts_deduce(engine, cluster_links(engine, repair->cluster)))
        return;
    if (++engine->guesses > MOST_GUESSES) {
        give_up(repair);
        return;
    }
    Demand demand = demand_of(repair, failed, false);
    Language language = language_search(engine, &demand.wanted);
    explain(repair, failed, demand, &language);
}

static void store_texts(Repair *repair)
{
    EACH (cell, repair->cluster)
        (*cell)->value.text = lasting(repair, *cell, class_of(repair, *cell)->text);
    /* A trimmed test of a class against itself has had no say in the choice. */
    EACH (cell, repair->cluster) {
        EACH (link, (*cell)->links) {
            if (link->node->check.trims && text_atom_holds(link->node) == link->negated) {
                give_up(repair);
                return;
            }
        }
    }
}

void texts_repair(Engine *engine, Cell *cell)
{
    Repair repair = {.engine = engine, .cluster = cluster_of(engine, cell)};
    repair.classes = NEW_ARRAY(engine->spare, Class, repair.cluster.count);
    merge_equal_cells(&repair);
    if (!gather_members(&repair) || !check_pins(&repair))
        return;
    Class *failed = choose_keeping_most(&repair);
    if (failed && repair.leaders.count > 1)
        failed = choose_from_below(&repair);
    /* Taking turns lets the guesses rule out texts on either side of the atom at fault. */
    if (failed && repair.leaders.count > 1 && engine->guesses % 2)
        failed = choose_starting_with(&repair, failed);
    if (failed)
        explain_failure(&repair, failed);
    else
        store_texts(&repair);
}
