/* Weekly windows over instants. A broken one becomes a lemma that skips to the nearest minutes, on
 * either side, in which all the windows asserted of the cell agree. */
#include "solve/numbers.h"

#define MINUTES_IN_DAY 1440
#define MINUTES_IN_WEEK 10080
#define EPOCH_WEEKDAY 3 /* a Thursday */

static Wide minute_of(Number instant)
{
    Limit whole = {.value = instant};
    limit_make_whole(&whole);
    return whole.value.units / 60 - (whole.value.units % 60 < 0);
}

static bool contains_minute(const Window *window, Wide minute)
{
    int shifted = (int)(minute % MINUTES_IN_WEEK) + window->utc_offset +
                  EPOCH_WEEKDAY * MINUTES_IN_DAY + MINUTES_IN_WEEK;
    int day = shifted / MINUTES_IN_DAY % 7, time = shifted % MINUTES_IN_DAY;
    bool opens_today = window->days >> day & 1,
         opened_yesterday = window->days >> (day + 6) % 7 & 1;
    if (window->from <= window->to)
        return opens_today && time >= window->from && time < window->to;
    return (opens_today && time >= window->from) || (opened_yesterday && time < window->to);
}

bool window_contains(const Window *window, Number instant)
{
    return contains_minute(window, minute_of(instant));
}

static bool all_contain(Literals windows, Wide minute)
{
    EACH (literal, windows)
        if (contains_minute(literal->node->window, minute) == literal->negated)
            return false;
    return true;
}

/* Minutes to the nearest that will do in that direction; 0 if there is none. */
static int distance_to_fit(Literals windows, Wide minute, int step)
{
    for (int distance = 1; distance <= MINUTES_IN_WEEK; distance++)
        if (all_contain(windows, minute + (Wide)step * distance))
            return distance;
    return 0;
}

static Literal edge_atom(Engine *engine, const Node *atom, Comparison comparison, Wide minute)
{
    Number edge;
    if (!number_subtract(number_of(minute * 60), atom->amount, &edge))
        return ALWAYS;
    return number_atom(engine, atom->left, NULL, comparison, edge);
}

bool windows_admit(Engine *engine, Cell *cell)
{
    const Node *broken = NULL;
    EACH (link, cell->links)
        if (link->node->kind == NODE_WINDOW && number_atom_holds(link->node) == link->negated)
            broken = link->node;
    Number instant;
    if (!broken || !number_add(cell->value.number, broken->amount, &instant))
        return true;
    Literals windows = {0};
    EACH (link, cell->links)
        if (link->node->kind == NODE_WINDOW &&
            number_compare(link->node->amount, broken->amount) == 0)
            PUSH(engine->spare, windows, *link);
    Wide minute = minute_of(instant);
    int ahead = distance_to_fit(windows, minute, 1);
    Literal elsewhere = NEVER;
    if (ahead) {
        int behind = distance_to_fit(windows, minute, -1);
        Literal later = edge_atom(engine, broken, CMP_GE, minute + ahead);
        elsewhere = gate_or(engine, later, edge_atom(engine, broken, CMP_LT, minute - behind + 1));
    }
    engine->work -= MINUTES_IN_WEEK;
    engine_lemma(engine, windows, elsewhere);
    return false;
}
