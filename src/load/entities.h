/* What a rule may name in an entity: its states and transitions, and rows by reference. */
#pragma once

#include "load/loader.h"

/* Each is NULL, or leaves the name out, after an error. */
const State *load_state(Loader *loader, const Entity *entity, const Yaml *node);
States load_states(Loader *loader, const Entity *entity, const Yaml *one_or_many);
/* `<Entity>.<transition>`; the last part alone will do where `entity` is given. */
const Transition *load_transition(Loader *loader, const Yaml *node, const Entity *entity);

/* The entities whose identity a value of this type holds, directly, as an Optional or in a List. */
Entities load_identified_by(const Loader *loader, const Type *type);
/* The entity that a relation says this slot refers to; NULL if none does. */
const Entity *load_related_entity(const Loader *loader, const Field *slot);
/* The entity that a value of `type` called `name` refers to. `settled` is what relations say, or
 * NULL. NULL after an error. */
const Entity *load_referenced_entity(Loader *loader, const Type *type, Name name,
                                     const Entity *settled, Span span);
