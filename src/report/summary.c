#include "report/summary.h"

#include "base/map.h"

const char *tally_name(Tally tally)
{
    static const char *const NAMES[TALLY_COUNT] = {"mutants", "killed",    "by command", "survived",
                                                   "crashed", "timed out", "accepted",   "rest"};
    return NAMES[tally];
}

const char *domain_label(const char *domain)
{
    return domain ? domain : "(bindings)";
}

bool summary_shows(const Summary *summary, Tally tally)
{
    return tally != TALLY_BY_COMMAND || summary->total.counts[tally];
}

static Tally tally_of(const MutantResult *mutant)
{
    if (mutant->killed_by_command)
        return TALLY_BY_COMMAND;
    if (mutant->verdict == VERDICT_KILLED)
        return TALLY_KILLED;
    if (mutant->accepted.kind)
        return TALLY_ACCEPTED;
    if (mutant->cause == CAUSE_CRASHED)
        return TALLY_CRASHED;
    if (mutant->cause == CAUSE_TIMED_OUT)
        return TALLY_TIMED_OUT;
    return mutant->verdict == VERDICT_SURVIVED ? TALLY_SURVIVED : TALLY_REST;
}

typedef struct Grouping {
    Map rows;
    Strings names;
} Grouping;

static SummaryRow *row_named(Arena *arena, Grouping *grouping, const char *name)
{
    SummaryRow *row = map_get_string(&grouping->rows, name);
    if (row)
        return row;
    row = NEW(arena, SummaryRow);
    row->name = name;
    map_put_string(arena, &grouping->rows, name, row);
    PUSH(arena, grouping->names, name);
    return row;
}

static void count_in(SummaryRow *row, Tally tally)
{
    row->counts[TALLY_MUTANTS]++;
    row->counts[tally]++;
}

Summary summary_of(Arena *arena, const AuditResult *result)
{
    Summary summary = {.total.name = "total"};
    Grouping domains = {0}, classes = {0};
    EACH (mutant, result->mutants) {
        if (mutant->verdict == VERDICT_OUT_OF_SCOPE)
            continue;
        Tally tally = tally_of(mutant);
        count_in(row_named(arena, &domains, domain_label(mutant->domain)), tally);
        count_in(row_named(arena, &classes, mutant->class->name), tally);
        count_in(&summary.total, tally);
    }
    strings_sort(&domains.names);
    EACH (name, domains.names)
        PUSH(arena, summary.domains, *row_named(arena, &domains, *name));
    for (size_t i = 0; i < mutation_class_count(); i++) {
        const SummaryRow *row = map_get_string(&classes.rows, mutation_class_at(i)->name);
        if (row)
            PUSH(arena, summary.classes, *row);
    }
    return summary;
}
