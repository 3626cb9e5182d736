/* One branch's guard, by itself. */
#include "interp/execution.h"
#include "interp/order.h"

Env request_env(const Interp *interp, World world, const Request *request)
{
    return (Env){.arena = interp->arena,
                 .input = request->input,
                 .caller = request->caller,
                 .store = world.store,
                 .now = request->now};
}

Truth subject_lookup(const Env *env, const Command *command, const Outcome *outcome,
                     const Row **row)
{
    bool has_its_own = outcome && outcome->instance_input;
    const Field *input = has_its_own ? outcome->instance_input : command->subject_input;
    *row = NULL;
    if (!input)
        return TRUTH_FALSE;
    return row_lookup(env->store, has_its_own ? outcome->entity : command->subject_entity,
                      value_member(env->input, input->name), row);
}

static bool declares_missing(const Model *model, const Command *command, const Path *via)
{
    EACH (branch, command->outcomes) {
        if ((*branch)->selector != SELECTOR_RELATED)
            continue;
        const Guard *guard = model_guard(model, *branch);
        EACH (test, guard->related)
            if (!test->predicate && path_equal(test->via.path, via))
                return true;
    }
    return false;
}

static Truth reference_holds(const Model *model, const Env *env, const Outcome *outcome,
                             const RelatedTest *test, const Value *identity)
{
    Env inner = *env;
    Truth exists = row_lookup(env->store, test->via.entity, identity, &inner.row);
    if (!test->predicate)
        return value_may_be_absent(identity) ? TRUTH_UNKNOWN : truth_not(exists);
    if (exists == TRUTH_TRUE)
        return eval_pred(&inner, test->predicate);
    bool dangles = test->via.path->root != ROOT_INPUT &&
                   !declares_missing(model, outcome->command, test->via.path);
    return dangles ? TRUTH_UNKNOWN : exists;
}

static Truth related_holds(const Model *model, const Env *env, const Outcome *outcome,
                           const RelatedTest *test, bool subject_is_open)
{
    PathReading reference = eval_reading(env, test->via.path);
    if (reference.lack == LACK_UNWRITTEN || (subject_is_open && test->via.path->root != ROOT_INPUT))
        return TRUTH_UNKNOWN;
    if (!reference.value)
        return TRUTH_FALSE;
    if (reference.value->kind != VALUE_LIST)
        return reference_holds(model, env, outcome, test, reference.value);
    if (reference.value->origin != ORIGIN_KNOWN)
        return TRUTH_UNKNOWN;
    Truth some = TRUTH_FALSE;
    EACH (element, reference.value->list)
        some = truth_or(some, reference_holds(model, env, outcome, test, *element));
    return some;
}

static Truth subject_holds(const Model *model, const Env *env, const Outcome *outcome,
                           const Guard *guard, bool subject_is_open)
{
    if (!env->subject)
        return subject_is_open ? TRUTH_UNKNOWN : TRUTH_FALSE;
    if (!model_admits_state(model, outcome, guard, env->subject->state))
        return TRUTH_FALSE;
    return eval_pred(env, guard->subject);
}

Truth guard_holds(const Model *model, const Env *env, const Outcome *outcome, bool subject_is_open)
{
    const Guard *guard = model_guard(model, outcome);
    Truth truth = eval_pred(env, guard->when);
    if (truth != TRUTH_FALSE &&
        (guard->subject || guard->held.count || guard->state_change != STATE_CHANGE_ANY))
        truth = truth_and(truth, subject_holds(model, env, outcome, guard, subject_is_open));
    EACH (test, guard->related)
        if (truth != TRUTH_FALSE)
            truth = truth_and(truth, related_holds(model, env, outcome, test, subject_is_open));
    if (truth != TRUTH_FALSE && guard->row_set)
        truth = truth_and(truth, eval_row_set(env, guard->row_set));
    return truth;
}

Env interp_env(const Interp *interp, World world, const Request *request, const Outcome *outcome)
{
    Env env = request_env(interp, world, request);
    subject_lookup(&env, request->command, outcome, &env.subject);
    env.row = env.subject;
    return env;
}

Truth interp_guard(const Interp *interp, World world, const Request *request,
                   const Outcome *outcome)
{
    Env env = request_env(interp, world, request);
    Truth exists = subject_lookup(&env, request->command, outcome, &env.subject);
    env.row = env.subject;
    return guard_holds(interp->model, &env, outcome, exists == TRUTH_UNKNOWN);
}
