/* The units of synthesis. Their list depends on nothing that a patch can change; a unit that has
 * nothing to say of a model writes nothing. Each scenario id belongs to exactly one unit. */
#pragma once

#include "synth/work.h"

typedef struct Unit Unit;

struct Unit {
    void (*write)(Work *work, const Unit *unit);
    const void *subject;
    const void *detail;
};

typedef struct UnitList {
    Arena *arena;
    const Spec *spec;
    const Catalog *catalog;
    SynthOptions options;
    LIST(Unit) units;
} UnitList;

static inline bool units_cover(const UnitList *list, const Command *command)
{
    return !list->options.component || component_handles(list->options.component, command);
}

/* One per family of scenarios. */
void list_outcome_units(UnitList *list);
void list_lifecycle_units(UnitList *list);
void list_invariant_units(UnitList *list);
void list_view_units(UnitList *list);
void list_grant_units(UnitList *list);
void list_binding_units(UnitList *list);

static inline Subject outcome_subject(const Outcome *outcome)
{
    return (Subject){SUBJECT_OUTCOME, outcome->command->name, outcome->name};
}

static inline const char *outcome_label(Work *work, const Outcome *outcome)
{
    return work_join(work, "outcome ", outcome->command->name, "/", outcome->name, NULL);
}
