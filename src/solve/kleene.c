/* Kleene truth values as pairs of literals. */
#include "solve/lower.h"

Kleene kleene_constant(Truth truth)
{
    return (Kleene){literal_if(truth == TRUTH_TRUE), literal_if(truth == TRUTH_FALSE), ALWAYS};
}

Kleene kleene_exactly(Literal literal)
{
    return (Kleene){literal, negation(literal), ALWAYS};
}

Kleene kleene_blind(Lowering *lowering)
{
    Engine *engine = lowering->engine;
    engine->is_inexact = true;
    if (engine->aim == AIM_WITNESS)
        return (Kleene){NEVER, NEVER, NEVER};
    Literal is_known = flag_new(engine, true, 1);
    return kleene_if(lowering, is_known, kleene_exactly(flag_new(engine, true, 1)));
}

Kleene kleene_not(Kleene answer)
{
    return (Kleene){answer.no, answer.yes, answer.decided};
}

/* Then it needs one gate where it would take two. */
static bool is_two_valued(Kleene answer)
{
    return answer.yes.node == answer.no.node && answer.yes.negated != answer.no.negated;
}

Kleene kleene_and(Lowering *lowering, Kleene left, Kleene right)
{
    Engine *engine = lowering->engine;
    Kleene both = kleene_exactly(gate_and(engine, left.yes, right.yes));
    if (!is_two_valued(left) || !is_two_valued(right))
        both.no = gate_or(engine, left.no, right.no);
    both.decided = gate_and(engine, left.decided, right.decided);
    if (!is_always(both.decided))
        both.decided = gate_or(engine, both.decided, both.no);
    return both;
}

Kleene kleene_if(Lowering *lowering, Literal condition, Kleene answer)
{
    Engine *engine = lowering->engine;
    answer.yes = gate_and(engine, condition, answer.yes);
    answer.no = gate_and(engine, condition, answer.no);
    answer.decided = gate_implies(engine, condition, answer.decided);
    return answer;
}

Kleene kleene_merge(Lowering *lowering, Kleene left, Kleene right)
{
    Engine *engine = lowering->engine;
    left.yes = gate_or(engine, left.yes, right.yes);
    left.no = gate_or(engine, left.no, right.no);
    left.decided = gate_and(engine, left.decided, right.decided);
    return left;
}

void kleenes_add(Lowering *lowering, Kleenes *answers, Literal condition, Kleene answer)
{
    answer = kleene_if(lowering, condition, answer);
    if (!is_never(answer.yes))
        PUSH(lowering->arena, answers->yes, answer.yes);
    if (!is_never(answer.no))
        PUSH(lowering->arena, answers->no, answer.no);
    if (!is_always(answer.decided))
        PUSH(lowering->arena, answers->decided, answer.decided);
}

Kleene kleenes_merge(Lowering *lowering, Kleenes answers)
{
    Kleene answer = {.yes = gate_any(lowering->engine, answers.yes)};
    answer.no = gate_any(lowering->engine, answers.no);
    answer.decided = gate_all(lowering->engine, answers.decided);
    return answer;
}

Literal kleene_is(Lowering *lowering, Kleene answer, Want want)
{
    Literal is = want.truth ? answer.yes : answer.no;
    return gate_and(lowering->engine, want.is_denied ? negation(is) : is, answer.decided);
}
