/* Weekly calendar windows. */
#include "load/leaves.h"
#include "load/shape.h"
#include "load/types.h"

#include <string.h>

enum { DAY_MINUTES = 24 * 60, UTC_OFFSET_LIMIT = 14 * 60 };

/* `HH:MM` as minutes, or -1. */
static int read_clock(const char *text)
{
    if (strspn(text, "0123456789") != 2 || text[2] != ':' || strspn(text + 3, "0123456789") != 2 ||
        text[5] || text[3] > '5')
        return -1;
    return ((text[0] - '0') * 10 + text[1] - '0') * 60 + (text[3] - '0') * 10 + text[4] - '0';
}

static const char *read_times(const char *from, const char *to, const char *offset, Window *window)
{
    int opens = read_clock(from);
    int closes = read_clock(to);
    if (opens < 0 || opens >= DAY_MINUTES || closes <= 0 || closes > DAY_MINUTES || opens == closes)
        return "`from` and `to` are two different times, from 00:00 and up to 24:00";
    int shift = string_equal(offset, "Z") ? 0 : -1;
    if (offset[0] == '+' || offset[0] == '-')
        shift = read_clock(offset + 1);
    if (shift < 0 || shift > UTC_OFFSET_LIMIT)
        return "`offset` is Z, +HH:MM or -HH:MM, up to 14 hours";
    window->from = (uint16_t)opens;
    window->to = (uint16_t)closes;
    window->utc_offset = (int16_t)(offset[0] == '-' ? -shift : shift);
    return NULL;
}

static bool read_instant(const Site *site, const char *at, Operand *instant)
{
    Loader *loader = site->loader;
    if (string_equal(at, "now") && site->scope->has_now && !scope_has_bare(site->scope, at)) {
        *instant = (Operand){.kind = OPERAND_NOW, .unit = 's'};
        return true;
    }
    if (!leaf_fact(site, at, instant))
        return false;
    const Type *type = instant->path->type;
    if (type_base(type)->kind == TYPE_TIMESTAMP || load_is_unknown(loader, type))
        return true;
    load_error(loader, site->span, FAULT_MISMATCH, "a window needs a Timestamp, and `%s` is %s", at,
               type->name);
    return false;
}

const Pred *leaf_window(const Site *site, const Yaml *node)
{
    Loader *loader = site->loader;
    Pred pred = {.kind = PRED_WINDOW};
    if (!shape_map(loader, node, KEYS("at", "days", "from", "to", "offset")))
        return NULL;
    const char *at = shape_text(loader, shape_need(loader, node, "at"));
    const char *from = shape_text(loader, shape_need(loader, node, "from"));
    const char *to = shape_text(loader, shape_need(loader, node, "to"));
    const char *offset = shape_text(loader, shape_need(loader, node, "offset"));
    Nodes days = shape_list(loader, shape_need(loader, node, "days"));
    EACH (day, days) {
        int index =
            shape_choice(loader, *day, KEYS("mon", "tue", "wed", "thu", "fri", "sat", "sun"));
        if (index < 0)
            return NULL;
        pred.window.days |= (uint8_t)(1U << index);
    }
    if (!at || !from || !to || !offset || !read_instant(site, at, &pred.left))
        return NULL;
    const char *problem =
        days.count ? read_times(from, to, offset, &pred.window) : "a window needs a day";
    return problem ? leaf_unparsable(site, problem) : leaf_keep(site, pred);
}
