/* Why a mutant lives: a proof that nothing can tell it from the original, a rule that nothing
 * shows, or a sequence of requests that does tell them apart. Unknown is never a proof. */
#pragma once

#include "mutate/mutate.h"
#include "suite/suite.h"

/* What is known of a specification whatever the mutant. Threads may share one. */
typedef struct Prover Prover;

const Prover *prover_new(Arena *arena, const Spec *spec);

typedef struct Proof {
    const char *kind; /* NULL is no proof; else a documented name, such as `dead-guard` */
    const char *text; /* one sentence */
    /* The members of the `ess` report (A33 to A39), where they apply. */
    const char *unsatisfiable_guard;
    const char *identical_answer;
    Names overlap_taken_by;
    /* A dead guard changes answers. A33 calls the simple ones equivalent even so; any other is
     * equivalent only until a scenario tells it from the original. */
    bool yields_to_a_catch;
} Proof;

/* Only those three, which are recorded whatever the verdict. Cheap enough for every mutant. */
Proof prove_named(Arena *arena, const Prover *prover, const Site *site);
/* Those, or any other proof that no well-typed request sequence tells the two apart, outcome names
 * aside. For a mutant that nothing killed. */
Proof prove_equivalent(Arena *arena, const Prover *prover, const Site *site);

/* If the edit changes only what no view, guard, event or error exposes: the remedy, naming the view
 * field to add. Else NULL. */
const char *prove_unobserved(Arena *arena, const Prover *prover, const Site *site);
/* If the mutant merely leaves open a value that the original fixes, so that no correct target can
 * fail its suite (A2): which value. Else NULL. */
const char *prove_looser(Arena *arena, const Prover *prover, const Site *site);

/* If the edit lies in a construct that no scenario can drive: which, and where. Else NULL. */
const char *prove_unsupported(Arena *arena, const Prover *prover, const Site *site);
/* The same, if it edits a set effect on rows that only such constructs create. A scenario can
 * establish some of those rows, so this accounts only for a search that has failed. */
const char *prove_unsupported_rows(Arena *arena, const Prover *prover, const Site *site);
/* A note at each such construct. */
void prove_note_unsupported(const Spec *spec, Diags *diags);

typedef struct Trace {
    /* Passes on the original and fails on the mutant; its id is `<domain>/authored/<name>`. NULL if
     * the search found none. */
    const Scenario *scenario;
    Strings requests;     /* one line each */
    const char *original; /* NULL where `mutant` tells the whole difference */
    const char *mutant;   /* how each answers the last request */
    bool hit_limit;
} Trace;

/* A shortest sequence that it can find. `leads` are scenarios that pass on one of the two models
 * and may fail on the other; the search starts from them, and does without if there are none. */
Trace prove_trace(Arena *arena, const Prover *prover, const Site *site, Scenarios leads);

/* Warnings for `validate`: dead, shadowed and overlapping guards, requests that no branch answers,
 * and boundaries that break an invariant, with an example input where there is one. */
void prove_warnings(const Spec *spec, Diags *diags);
