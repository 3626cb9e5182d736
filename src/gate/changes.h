/* The sites whose verdict may differ between two revisions of a specification. */
#pragma once

#include "mutate/mutate.h"

typedef struct Changes Changes;

/* The cost is the size of the two, and of the past one's sites in these classes. */
Changes *changes_between(Arena *arena, const Spec *past, const Spec *present,
                         MutationClasses classes, unsigned jobs);
/* For a site of the present revision. It has the form that audit_narrow takes. */
bool changes_select(void *changes, const Site *site);
