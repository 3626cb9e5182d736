/* The memory in which one thread writes units, of any models of one specification. */
#pragma once

#include "solve/solve.h"

/* Zero is ready for use. What is written on a bench shares its samples. */
typedef struct Bench {
    Arena scratch;
    Arena solving;
    Samples samples;
    Answers answers;
} Bench;

/* Keeps the samples few enough to be found quickly. What was written on the bench is then void. */
void bench_tidy(Bench *bench);
/* The samples join `lasting`, and the rest is freed. */
void bench_close(Bench *bench, Arena *lasting);
