/* Kleene truth values as pairs of literals. */
#include "solve/lower.h"

Verdict verdict_constant(Truth truth)
{
    return (Verdict){literal_if(truth == TRUTH_TRUE), literal_if(truth == TRUTH_FALSE), ALWAYS};
}

Verdict verdict_exactly(Literal literal)
{
    return (Verdict){literal, negation(literal), ALWAYS};
}

Verdict verdict_blind(Lowering *lowering)
{
    Engine *engine = lowering->engine;
    engine->is_inexact = true;
    if (engine->aim == AIM_WITNESS)
        return (Verdict){NEVER, NEVER, NEVER};
    Literal is_known = flag_new(engine, true, 1);
    return verdict_if(lowering, is_known, verdict_exactly(flag_new(engine, true, 1)));
}

Verdict verdict_not(Verdict verdict)
{
    return (Verdict){verdict.no, verdict.yes, verdict.decided};
}

/* Then it needs one gate where it would take two. */
static bool is_two_valued(Verdict verdict)
{
    return verdict.yes.node == verdict.no.node && verdict.yes.negated != verdict.no.negated;
}

Verdict verdict_and(Lowering *lowering, Verdict left, Verdict right)
{
    Engine *engine = lowering->engine;
    Verdict both = verdict_exactly(gate_and(engine, left.yes, right.yes));
    if (!is_two_valued(left) || !is_two_valued(right))
        both.no = gate_or(engine, left.no, right.no);
    both.decided = gate_and(engine, left.decided, right.decided);
    if (!is_always(both.decided))
        both.decided = gate_or(engine, both.decided, both.no);
    return both;
}

Verdict verdict_if(Lowering *lowering, Literal condition, Verdict verdict)
{
    Engine *engine = lowering->engine;
    verdict.yes = gate_and(engine, condition, verdict.yes);
    verdict.no = gate_and(engine, condition, verdict.no);
    verdict.decided = gate_implies(engine, condition, verdict.decided);
    return verdict;
}

Verdict verdict_merge(Lowering *lowering, Verdict left, Verdict right)
{
    Engine *engine = lowering->engine;
    left.yes = gate_or(engine, left.yes, right.yes);
    left.no = gate_or(engine, left.no, right.no);
    left.decided = gate_and(engine, left.decided, right.decided);
    return left;
}

void verdicts_add(Lowering *lowering, Verdicts *verdicts, Literal condition, Verdict verdict)
{
    verdict = verdict_if(lowering, condition, verdict);
    if (!is_never(verdict.yes))
        PUSH(lowering->arena, verdicts->yes, verdict.yes);
    if (!is_never(verdict.no))
        PUSH(lowering->arena, verdicts->no, verdict.no);
    if (!is_always(verdict.decided))
        PUSH(lowering->arena, verdicts->decided, verdict.decided);
}

Verdict verdicts_merge(Lowering *lowering, Verdicts verdicts)
{
    Verdict verdict = {.yes = gate_any(lowering->engine, verdicts.yes)};
    verdict.no = gate_any(lowering->engine, verdicts.no);
    verdict.decided = gate_all(lowering->engine, verdicts.decided);
    return verdict;
}

Literal verdict_is(Lowering *lowering, Verdict verdict, Want want)
{
    Literal is = want.truth ? verdict.yes : verdict.no;
    return gate_and(lowering->engine, want.is_denied ? negation(is) : is, verdict.decided);
}
