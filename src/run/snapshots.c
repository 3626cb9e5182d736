/* Keeping a row or a whole view, to show that a command left it alone. */
#include "run/runner.h"

const Snapshot *run_snapshot(const Run *run, Name view, bool of_subject)
{
    for (uint32_t i = run->snapshots.count; i-- > 0;) {
        const Snapshot *snapshot = &run->snapshots.items[i];
        if (snapshot->read.view == view && (snapshot->subject != NULL) == of_subject)
            return snapshot;
    }
    return NULL;
}

static const Snapshot *required_snapshot(Run *run, Name view, bool of_subject)
{
    const Snapshot *snapshot = run_snapshot(run, view, of_subject);
    if (!snapshot)
        check_broken(run, "no earlier step takes a snapshot of %s", view);
    return snapshot;
}

static const Value *rows_shown(Run *run, const Read *read)
{
    return value_list(run->arena, read->result.rows);
}

/* The one row that the subject matches, typed if there is a contract; else a failure and NULL. */
static const Value *subject_row(Run *run, const Read *read, const Value *subject,
                                const Value *contract)
{
    const Value *row = NULL;
    uint32_t count = rows_matching(read->result.rows, subject, &row);
    if (count != 1) {
        check_differs(run, subject, rows_shown(run, read),
                      "%s has %u rows for the subject, and should have one", read->view, count);
        return NULL;
    }
    const char *field = contract ? contract_misfit(contract, row, false) : NULL;
    if (!field)
        return row;
    check_differs(run, NULL, row, "`%s` in %s is missing or is not of its declared type", field,
                  read->view);
    return NULL;
}

void step_snapshot_subject(Run *run, const Step *step)
{
    const Read *read = run_read(run, step->subject);
    const Value *subject = run_resolve_fields(run, step->values);
    if (!read || !subject)
        return;
    const Value *contract = value_get(step->detail, "shape");
    if (contract && read->commands_before != run->commands_sent) {
        check_broken(run, "a complete snapshot needs a read of %s after the latest command",
                     read->view);
        return;
    }
    const Value *row = subject_row(run, read, subject, contract);
    if (row)
        PUSH(run->arena, run->snapshots, (Snapshot){*read, subject, row, contract});
    else
        run->is_stopped = true;
}

void step_expect_subject_unchanged(Run *run, const Step *step)
{
    const Read *read = run_read(run, step->subject);
    const Snapshot *snapshot = required_snapshot(run, step->subject, true);
    if (!read || !snapshot)
        return;
    if (step->kind == STEP_EXPECT_COMPLETE_SUBJECT_UNCHANGED &&
        (!snapshot->contract || read->commands_before != run->commands_sent ||
         read->commands_before != snapshot->read.commands_before + 1)) {
        check_broken(run,
                     "exactly one command and then a read of %s must follow its complete "
                     "snapshot",
                     read->view);
        return;
    }
    const Value *row = subject_row(run, read, snapshot->subject, snapshot->contract);
    if (row && !value_equal(snapshot->row, row))
        check_differs(run, snapshot->row, row, "the subject's row in %s changed", read->view);
}

void step_expect_subject_absent(Run *run, const Step *step)
{
    const Read *read = run_read(run, step->subject);
    const Value *subject = run_resolve_fields(run, step->values);
    const Value *row;
    if (read && subject && rows_matching(read->result.rows, subject, &row))
        check_differs(run, NULL, row, "%s still has a row for the subject", read->view);
}

void step_snapshot_view(Run *run, const Step *step)
{
    const Read *read = run_read(run, step->subject);
    if (read)
        PUSH(run->arena, run->snapshots, (Snapshot){.read = *read});
}

/* In any order; linear when the order is the same. */
static bool same_rows(Arena *arena, Values before, Values after)
{
    if (before.count != after.count)
        return false;
    UNSHARE(arena, after);
    for (uint32_t i = 0; i < before.count; i++) {
        uint32_t match = i;
        while (match < after.count && !value_equal(before.items[i], after.items[match]))
            match++;
        if (match == after.count)
            return false;
        after.items[match] = after.items[i];
    }
    return true;
}

void step_expect_view_unchanged(Run *run, const Step *step)
{
    const Read *read = run_read(run, step->subject);
    const Snapshot *snapshot = required_snapshot(run, step->subject, false);
    if (read && snapshot && !same_rows(run->arena, snapshot->read.result.rows, read->result.rows))
        check_differs(run, rows_shown(run, &snapshot->read), rows_shown(run, read), "%s changed",
                      read->view);
}
