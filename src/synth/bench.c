#include "synth/bench.h"

void bench_tidy(Bench *bench)
{
    enum { SAMPLE_BYTE_LIMIT = 1 << 20 };
    if (arena_size(&bench->samples.arena) < SAMPLE_BYTE_LIMIT)
        return;
    arena_reset(&bench->samples.arena);
    bench->samples.made = (Map){0};
}

void bench_close(Bench *bench, Arena *lasting)
{
    arena_free(&bench->scratch);
    arena_free(&bench->solving);
    arena_free(&bench->answers.arena);
    arena_adopt(lasting, &bench->samples.arena);
}
