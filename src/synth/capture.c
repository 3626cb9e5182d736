#include "synth/capture.h"

typedef struct CreationFact {
    Fact fact;
    const Outcome *outcome;
    Creation creation;
} CreationFact;

static bool source_holds(const Fact *fact, const Model *model, Arena *arena)
{
    (void)arena;
    const CreationFact *kept = (const CreationFact *)fact;
    return model_creation(model, kept->outcome).source == kept->creation.source;
}

static bool teller_holds(const Fact *fact, const Model *model, Arena *arena)
{
    (void)arena;
    const CreationFact *kept = (const CreationFact *)fact;
    Creation creation = model_creation(model, kept->outcome);
    return creation.event == kept->creation.event && creation.field == kept->creation.field;
}

static Creation read_creation(Work *work, const Outcome *outcome, Fact part)
{
    uint32_t begun = work_begin_fact(work);
    Creation creation = model_creation(&work->model, outcome);
    if (work_records(work))
        work_end_fact(
            work, begun,
            &CLONE(work->arena, CreationFact, (&(CreationFact){part, outcome, creation}))->fact);
    return creation;
}

const Source *work_identity_source(Work *work, const Outcome *outcome)
{
    return read_creation(work, outcome, (Fact){source_holds}).source;
}

static void aim(Step *capture, Creation creation)
{
    capture->subject = creation.event->name;
    capture->qualifier = creation.field->name;
}

void capture_identity(Script *script, const Answer *answer)
{
    if (!answer->outcome || answer->outcome->action != ACTION_CREATES || !answer->subject_after)
        return;
    const Value *identity = answer->subject_after->slots[SLOT_IDENTITY];
    if (identity->origin != ORIGIN_MINTED || script_spell(script, identity))
        return;
    const Entity *entity = answer->outcome->entity;
    Step *step = script_add(script);
    *step = (Step){.kind = STEP_CAPTURE_INSTANCE,
                   .entity = entity->name,
                   .instance = script_name_instance(script, entity, identity->serial)};
    aim(step, read_creation(script->work, answer->outcome, (Fact){teller_holds}));
}

/* A step does not say whose row it captures, so no other creator may use the same event. */
bool capture_can_be_redirected(const Fact *fact, const Model *mutant)
{
    if (!fact || fact->holds != teller_holds)
        return false;
    const CreationFact *kept = (const CreationFact *)fact;
    Model original = {.spec = mutant->spec};
    EACH (creator, kept->outcome->entity->creators)
        if (*creator != kept->outcome &&
            result_emits(model_result(&original, *creator), kept->creation.event))
            return false;
    return model_creation(mutant, kept->outcome).event != NULL;
}

Scenarios capture_redirect(Arena *arena, const Fact *fact, const Model *mutant, Scenarios scenarios)
{
    const CreationFact *kept = (const CreationFact *)fact;
    Creation creation = model_creation(mutant, kept->outcome);
    UNSHARE(arena, scenarios);
    EACH (each, scenarios) {
        Scenario *scenario = CLONE(arena, Scenario, *each);
        UNSHARE(arena, scenario->steps);
        EACH (step, scenario->steps)
            if (step->kind == STEP_CAPTURE_INSTANCE &&
                step->subject == kept->creation.event->name &&
                step->entity == kept->outcome->entity->name)
                aim(step, creation);
        scenario_seal(scenario);
        *each = scenario;
    }
    return scenarios;
}
