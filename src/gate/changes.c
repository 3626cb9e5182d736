/* A mutant is killed by reaching its rule and then observing the difference. So its verdict rests
 * on what it influences, and on whatever influences any of that. Some edits need less: the answer
 * to a request shows at once, and a grant is checked before any state is read. */
#include "gate/changes.h"

#include "gate/graph.h"

struct Changes {
    Graph graph;
    Map past_sites;
    bool is_total;
    bool has_other_actors;
    /* By node. Each set holds the one before. */
    bool *is_redeclared; /* it differs, or a passive declaration that it names does */
    bool *is_downstream; /* a difference influences it */
    bool *is_observed;   /* it influences something downstream of a difference */
};

typedef enum Spread { SPREAD_FROM_PASSIVE, SPREAD_FORWARD, SPREAD_BACKWARD } Spread;

static bool *spread(const Graph *graph, const bool *seeds, Spread way)
{
    bool *marks = arena_copy(graph->arena, seeds, graph->nodes.count * sizeof *seeds);
    Declareds pending = {0};
    EACH (node, graph->nodes)
        if (seeds[(*node)->index])
            PUSH(graph->arena, pending, *node);
    while (pending.count) {
        const Declared *node = pending.items[--pending.count];
        if (way == SPREAD_FROM_PASSIVE && !declared_is_passive(node))
            continue;
        Declareds neighbours = way == SPREAD_BACKWARD ? node->influenced_by : node->influences;
        EACH (next, neighbours) {
            if (!marks[(*next)->index])
                PUSH(graph->arena, pending, *next);
            marks[(*next)->index] = true;
        }
    }
    return marks;
}

/* What bears on every declaration. Conversions add up, since their order means nothing. */
static Hash system_meaning(const Spec *spec)
{
    Hash meaning = {0};
    EACH (conversion, spec->conversions) {
        Hash one = {0};
        hash_string(&one, conversion->from->name);
        hash_string(&one, conversion->to->name);
        meaning = (Hash){meaning.low + one.low, meaning.high + one.high};
    }
    hash_word(&meaning, spec->format);
    hash_word(&meaning, spec->actors.count > 0);
    return meaning;
}

Changes *changes_between(Arena *arena, const Spec *past, const Spec *present,
                         MutationClasses classes, unsigned jobs)
{
    Changes *changes = NEW(arena, Changes);
    Graph *graph = &changes->graph;
    graph->arena = arena;
    graph_add_revision(graph, present, REVISION_PRESENT);
    graph_add_revision(graph, past, REVISION_PAST);
    changes->is_total = !hash_equal(system_meaning(past), system_meaning(present));
    bool *differs = NEW_ARRAY(arena, bool, graph->nodes.count);
    EACH (each, graph->nodes) {
        const Declared *node = *each;
        differs[node->index] =
            !hash_equal(node->meaning[REVISION_PAST], node->meaning[REVISION_PRESENT]);
        changes->has_other_actors |= differs[node->index] && node->kind == DECLARATION_ACTOR;
    }
    changes->is_redeclared = spread(graph, differs, SPREAD_FROM_PASSIVE);
    changes->is_downstream = spread(graph, differs, SPREAD_FORWARD);
    changes->is_observed = spread(graph, changes->is_downstream, SPREAD_BACKWARD);
    Sites sites = mutate_sites(arena, past, classes, jobs);
    EACH (site, sites)
        map_put_string(arena, &changes->past_sites, (*site)->id, *site);
    return changes;
}

static bool is_same_site(const Site *past, const Site *present)
{
    return past && past->kind == present->kind && string_equal(past->change, present->change) &&
           string_equal(past->reason, present->reason);
}

/* The error, event or actor that the edit brings in. */
static bool names_a_difference(const Changes *changes, const Site *site)
{
    Declareds named = {0};
    graph_collect_named(&changes->graph, site->change, &named);
    EACH (node, named)
        if (changes->is_redeclared[(*node)->index])
            return true;
    return false;
}

bool changes_select(void *context, const Site *site)
{
    const Changes *changes = context;
    uint32_t home = graph_home(&changes->graph, site)->index;
    if (changes->is_total || changes->is_redeclared[home] ||
        !is_same_site(map_get_string(&changes->past_sites, site->id), site))
        return true;
    if (site->kind != SITE_MUTANT)
        return false;
    if (names_a_difference(changes, site))
        return true;
    RuleKind edited = site->patch.items[0].rule->kind;
    if (edited == RULE_HOLDERS)
        return changes->has_other_actors;
    return edited == RULE_RESULT ? changes->is_downstream[home] : changes->is_observed[home];
}
