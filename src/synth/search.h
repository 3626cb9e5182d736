/* One search for a goal. Pursuing a plan and repairing it call each other. */
#pragma once

#include "synth/plan.h"

typedef struct Search {
    Work *work;
    Reached *reached;
    bool repairs;
    bool is_brief;
    unsigned dead_ends;
    unsigned mends; /* writers tried, over all attempts */
    unsigned depth;
    const Outcome *blamed; /* the arranging outcome that went astray last */
    bool is_hopeless;      /* no arrangement could help */
    unsigned undecided;    /* each such question has cost the solver its whole allowance */
    bool is_too_long;
    bool is_too_deep;
    bool has_started;
} Search;

bool search_is_spent(const Search *search);
bool search_pursue(Search *search, Plan *plan);
bool search_repair(Search *search, const Plan *plan);
