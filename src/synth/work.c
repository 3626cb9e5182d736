#include "synth/work.h"

#include <string.h>

Work work_begin(Bench *bench, Arena *arena, const Model *model, const Catalog *catalog)
{
    arena_reset(&bench->scratch);
    return (Work){.arena = arena,
                  .scratch = &bench->scratch,
                  .solving = &bench->solving,
                  .bench = bench,
                  .model = {model->spec, model->patch, NULL},
                  .catalog = catalog};
}

uint32_t work_begin_fact(const Work *work)
{
    return work_records(work) ? work->model.reads->rules.count : 0;
}

void work_end_fact(Work *work, uint32_t begun, const Fact *fact)
{
    if (!work_records(work))
        return;
    Indexes *rules = &work->model.reads->rules;
    for (uint32_t i = begun; i < rules->count; i++)
        PUSH(work->scratch, work->facts, (Dependency){rules->items[i], fact});
    rules->count = begun;
}

Solver *work_solver(Work *work, SolveClock clock)
{
    Solver *solver = solver_new(work->solving, clock);
    solver_share(solver, &work->bench->samples, &work->bench->answers);
    return solver;
}

const Value *work_sample(Work *work, const Field *field, uint32_t n)
{
    return samples_get(&work->bench->samples, field->type, field->name, n);
}

const char *work_join(Work *work, ...)
{
    va_list parts;
    size_t length = 0;
    va_start(parts, work);
    for (const char *part; (part = va_arg(parts, const char *));)
        length += strlen(part);
    va_end(parts);
    char *joined = arena_alloc(work->arena, length + 1);
    char *end = joined;
    va_start(parts, work);
    for (const char *part; (part = va_arg(parts, const char *));)
        end = stpcpy(end, part);
    va_end(parts);
    return joined;
}

void work_refuse(Work *work, const char *code, const char *scenario, const char *subject,
                 const char *reason)
{
    PUSH(work->arena, work->output.refusals, (Refusal){code, scenario, subject, reason});
}

void work_omit(Work *work, const char *scenario, const char *reason)
{
    PUSH(work->arena, work->output.omissions, (Omission){scenario, reason});
}
