/* Starts a binding: by a command, by an outside delivery, or through another binding. */
#pragma once

#include "synth/probes.h"

typedef struct Trigger {
    const Binding *binding;
    const Outcome *wanted; /* what the invoked command is to answer; NULL is any acceptance */
    bool takes_any_answer;
    Forcing forcing;
    bool is_silent;            /* the condition is to be false */
    const NearMiss *near_miss; /* of the condition, which the event is to tell from it */
    Preds variations;          /* if any, the event shows some of them */
    unsigned depth;            /* how many bindings it is to start in turn */
    /* Found. */
    Script script;
    World before;
    const Dispatch *dispatch;
    const Value *payload;
    const Invocation *invocation; /* the first */
    uint32_t invocation_count;
} Trigger;

bool trigger_fire(const Script *script, Trigger *trigger);
/* An external refusal is forced this many times. */
Trigger trigger_answered_by(const Binding *binding, const Outcome *outcome, uint32_t times);
