#include "audit/audit.h"

#include "base/threads.h"
#include "model/print.h"

#include <stdlib.h>

/* For what is done once, before the mutants. */
static unsigned preparing_jobs(const AuditRequest *request)
{
    enum { OUTCOMES_PER_THREAD = 32 };
    return threads_worthwhile(request->jobs, request->spec->outcomes.count, OUTCOMES_PER_THREAD);
}

Audit *audit_plan(Arena *arena, AuditRequest request)
{
    Audit *audit = NEW(arena, Audit);
    *audit = (Audit){arena, request, {.spec = request.spec}, .result = NEW(arena, AuditResult)};
    audit->sites = mutate_sites(arena, request.spec, request.classes, preparing_jobs(&request));
    AuditResult *result = audit->result;
    result->system = request.spec->system;
    result->version = request.spec->version;
    result->component = request.component ? request.component->name : NULL;
    EACH (class, request.classes)
        PUSH(arena, result->classes, (*class)->name);
    return audit;
}

bool audit_has_sites(const Audit *audit)
{
    EACH (site, audit->sites)
        if ((*site)->kind != SITE_UNMUTATED)
            return true;
    return false;
}

void audit_narrow(Audit *audit, const char *by, bool (*keeps)(void *context, const Site *site),
                  void *context)
{
    AuditResult *result = audit->result;
    Sites kept = {0};
    EACH (site, audit->sites) {
        if (keeps(context, *site))
            PUSH(audit->arena, kept, *site);
        else
            result->left_out += (*site)->kind == SITE_MUTANT;
    }
    audit->sites = kept;
    result->narrowed_by =
        result->narrowed_by ? arena_format(audit->arena, "%s %s", result->narrowed_by, by) : by;
}

void audit_shard(Audit *audit, uint32_t shard, uint32_t count)
{
    uint32_t seen[SITE_UNAVAILABLE + 1] = {0};
    Sites kept = {0};
    EACH (site, audit->sites)
        if (seen[(*site)->kind]++ % count == shard - 1)
            PUSH(audit->arena, kept, *site);
    audit->sites = kept;
    audit->result->shard = shard;
    audit->result->shard_count = count;
}

static const char *transition_of(Arena *arena, const Site *site)
{
    const Transition *transition = site->transition;
    if (!transition && site->outcome)
        transition = site->outcome->transition;
    return transition ? arena_format(arena, "%s.%s", transition->entity->name, transition->name)
                      : NULL;
}

static MutantResult unscored_mutant(Arena *arena, const Site *site, bool is_in_scope)
{
    return (MutantResult){.id = site->id,
                          .class = site->class,
                          .change = site->change,
                          .domain = site->domain ? site->domain->name : NULL,
                          .transition = transition_of(arena, site),
                          .location = location_of(site->span),
                          .verdict = is_in_scope ? VERDICT_INCONCLUSIVE : VERDICT_OUT_OF_SCOPE};
}

static ListedSite listed_site(const Site *site, bool is_in_scope)
{
    ListedSite listed = {.id = site->id,
                         .class = site->class,
                         .reason = is_in_scope ? site->reason : OUTSIDE_COMPONENT,
                         .unaudited = site->unaudited,
                         .domain = site->domain ? site->domain->name : NULL,
                         .location = location_of(site->span)};
    if (site->kind == SITE_UNAVAILABLE) {
        listed.command = site->command->name;
        listed.outcome = site->outcome->name;
        listed.event = site->event->name;
    }
    return listed;
}

static void list_site(Audit *audit, const Site *site)
{
    Arena *arena = audit->arena;
    const Component *component = audit->request.component;
    bool is_in_scope = !component || site_belongs_to(site, component);
    switch (site->kind) {
    case SITE_MUTANT:
        PUSH(arena, audit->mutants, site);
        PUSH(arena, audit->result->mutants, unscored_mutant(arena, site, is_in_scope));
        return;
    case SITE_UNAVAILABLE:
        PUSH(arena, audit->result->unavailable, listed_site(site, is_in_scope));
        return;
    case SITE_UNMUTATED:
        if (is_in_scope)
            PUSH(arena, audit->result->unmutated, listed_site(site, true));
        return;
    }
    abort();
}

static Strings state_names(Arena *arena, States states, bool only_terminal)
{
    Strings names = {0};
    EACH (state, states)
        if ((*state)->is_terminal || !only_terminal)
            PUSH(arena, names, (*state)->name);
    return names;
}

static Lifecycle lifecycle_of(Arena *arena, const Model *model, const Entity *entity)
{
    Lifecycle lifecycle = {.entity = entity->name,
                           .initial = entity->initial->name,
                           .states = state_names(arena, entity->states, false),
                           .terminal = state_names(arena, entity->states, true)};
    EACH (transition, entity->transitions) {
        const Move *move = model_move(model, *transition);
        PUSH(arena, lifecycle.transitions,
             (LifecycleEdge){(*transition)->name, state_names(arena, move->from, false),
                             move->to->name});
    }
    return lifecycle;
}

void audit_list(Audit *audit)
{
    Arena *arena = audit->arena;
    AuditResult *result = audit->result;
    result->mutants.items = NEW_ARRAY(arena, MutantResult, audit->sites.count);
    result->mutants.capacity = audit->sites.count;
    EACH (site, audit->sites)
        list_site(audit, *site);
    if (!audit->request.shows_source)
        return;
    EACH (file, audit->request.spec->files)
        PUSH(arena, result->sources, (SourceCopy){(*file)->path, (*file)->text});
    EACH (entity, audit->request.spec->entities)
        if ((*entity)->initial)
            PUSH(arena, result->lifecycles, lifecycle_of(arena, &audit->original, *entity));
}

static bool selects_grants(MutationClasses classes)
{
    EACH (class, classes)
        if ((*class)->edits_grants)
            return true;
    return false;
}

void audit_prepare(Audit *audit)
{
    Arena *arena = audit->arena;
    const AuditRequest *request = &audit->request;
    unsigned jobs = preparing_jobs(request);
    audit_list(audit);
    audit->prover = prover_new(audit->arena, audit->request.spec);
    SynthOptions options = {.component = request->component,
                            .max_version = request->max_version,
                            .omits_denials = !selects_grants(request->classes),
                            .is_reusable = !request->forgoes_reuse && !request->scored_suite};
    audit->synthesis = synth_suite(arena, &audit->original, options, jobs);
    const Suite *synthesized = &audit->synthesis->suite;
    audit->suite = suite_with_authored(
        arena, request->scored_suite ? request->scored_suite : synthesized, request->authored);
    audit->run_options.events = synthesized->events;
    audit->watch = audit->synthesized =
        watch_scenarios(arena, request->spec, audit->suite.scenarios, audit->run_options, jobs);
    if (request->scored_suite)
        audit->synthesized =
            watch_scenarios(arena, request->spec, synthesized->scenarios, audit->run_options, jobs);
    else
        audit->refusals = audit->synthesis->refusals;
    audit->on_original = memo_new(arena);
    audit->result->baseline_scenarios = audit->suite.scenarios.count;
    audit->result->baseline_refusals = audit->refusals.count;
}

void audit_digest(Audit *audit)
{
    if (!audit->result->spec_digest)
        audit->result->spec_digest = model_digest(audit->arena, &audit->original);
}

bool audit_bind_model(Audit *audit)
{
    if (audit->model_text.length)
        return false;
    audit->model_text = suite_bind_model(audit->arena, &audit->suite, &audit->original);
    audit->result->spec_digest = audit->suite.spec_digest;
    return true;
}

void audit_write_suite(Audit *audit)
{
    if (audit_bind_model(audit))
        suite_take_digest(audit->arena, &audit->suite, audit->request.max_version);
}

bool audit_bind_declaration(const Audit *audit, const char *implementation, const char *build,
                            AuditRefusal *refusal)
{
    const KnownFailures *known = audit->request.known;
    RunIdentity identity = {audit->suite.spec_digest, audit->suite.digest, implementation, build};
    return !known ||
           (known_failures_bind(known, identity, &refusal->failure) &&
            known_failures_fit_suite(known, &audit->suite, &refusal->failure)) ||
           audit_refuse(refusal, STOP_DECLARATION);
}

bool audit_is_fixed(const Audit *audit, const Scenario *scenario)
{
    return scenario->is_authored || audit->request.scored_suite;
}

BaselineRun audit_baseline_run(const Audit *audit, ScenarioStatuses outcomes)
{
    for (uint32_t i = 0; i < outcomes.count; i++)
        if (outcomes.items[i].status == STATUS_PASSED &&
            audit_is_fixed(audit, audit->suite.scenarios.items[i]))
            outcomes.items[i].status = audit->watch->observed[i].status;
    return (BaselineRun){&audit->suite, audit->refusals, outcomes, audit->request.known,
                         audit->request.scored_suite != NULL};
}

void audit_close(Audit *audit)
{
    memo_free(audit->on_original);
}
