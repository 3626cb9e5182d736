/* Judges the rows of one read. */
#include "base/instant.h"
#include "run/runner.h"

#include <stdlib.h>

static const Judgement met = {TRUTH_TRUE, NULL, NULL};

static Judgement unmet(const char *why, const Value *expected)
{
    return (Judgement){TRUTH_FALSE, why, expected};
}

static Judgement undecidable(const char *why)
{
    return (Judgement){TRUTH_UNKNOWN, why, NULL};
}

uint32_t rows_matching(Values rows, const Value *fields, const Value **last)
{
    uint32_t count = 0;
    EACH (row, rows) {
        if (fields_mismatch(fields, *row))
            continue;
        count++;
        *last = *row;
    }
    return count;
}

static Judgement judge_satisfies(Run *run, const Expectation *expectation, Values rows)
{
    if (!rows.count)
        return unmet("has no row to test", expectation->document);
    Judgement judgement = met;
    EACH (row, rows) {
        Truth truth = test_named(run, expectation->predicate, NULL, *row);
        if (truth == TRUTH_FALSE)
            return unmet("has a row that breaks the predicate", expectation->document);
        if (truth == TRUTH_UNKNOWN)
            judgement = undecidable("has a row that lacks what the predicate reads");
    }
    return judgement;
}

static Judgement judge_counts(Run *run, const Expectation *expectation, int64_t count)
{
    if (expectation->at_least == NO_BOUND && expectation->at_most == NO_BOUND)
        return undecidable("is counted against no bound");
    if (count < expectation->at_least)
        return unmet("has too few rows", value_integer(run->arena, expectation->at_least));
    if (expectation->at_most != NO_BOUND && count > expectation->at_most)
        return unmet("has too many rows", value_integer(run->arena, expectation->at_most));
    return met;
}

/* A suite does not say which keys are timestamps, so two texts that spell instants rank as such. */
static bool compare_keys(const Value *left, const Value *right, int *order)
{
    if (value_is_absent(left) || value_is_absent(right) || left->kind != right->kind ||
        left->kind == VALUE_LIST || left->kind == VALUE_OBJECT)
        return false;
    Number first;
    Number second;
    if (left->kind == VALUE_TEXT && instant_parse(left->text, left->length, &first) &&
        instant_parse(right->text, right->length, &second))
        *order = number_compare(first, second);
    else
        *order = value_compare(left, right);
    return true;
}

static Judgement judge_pair(Run *run, SortKeys keys, const Value *before, const Value *after)
{
    EACH (key, keys) {
        int order;
        if (!compare_keys(field_at(before, key->name), field_at(after, key->name), &order))
            return undecidable("has rows whose sort keys are missing or cannot be compared");
        if (order == 0)
            continue;
        if ((order > 0) == key->descends)
            break;
        return unmet(key->descends ? "is not in descending order" : "is not in ascending order",
                     value_text(run->arena, key->name));
    }
    return met;
}

static Judgement judge_ranked(Run *run, SortKeys keys, Values rows)
{
    Judgement judgement = met;
    for (uint32_t i = 1; i < rows.count && judgement.truth == TRUTH_TRUE; i++)
        judgement = judge_pair(run, keys, rows.items[i - 1], rows.items[i]);
    return judgement;
}

static Judgement judge_at(const Expectation *expectation, const Value *fields, Values rows)
{
    if (!expectation->order.count)
        return undecidable("has no order for a position to count in");
    int64_t index =
        expectation->position == LAST_ROW ? (int64_t)rows.count - 1 : expectation->position;
    if (index < 0 || index >= rows.count)
        return unmet("has no row at that position", fields);
    return fields_mismatch(fields, rows.items[index])
               ? unmet("has another row at that position", fields)
               : met;
}

static bool amount_at(Values rows, const Value *claim, Name field, Number *amount)
{
    const Value *value = field_at(rows.items[0], field);
    *amount = value && value->kind == VALUE_NUMBER ? value->number : number_of(0);
    if (!value_is_absent(value))
        return value->kind == VALUE_NUMBER;
    Values lenient = list_at(claim, "absent_is_zero");
    EACH (name, lenient)
        if ((*name)->kind == VALUE_TEXT && string_equal((*name)->text, field))
            return true;
    return flag_at(claim, "absent_is_zero");
}

static Judgement judge_changed_by(Run *run, const Value *claim, const Read *read)
{
    const Snapshot *snapshot = run_snapshot(run, read->view, false);
    const Value *amounts = value_get(claim, "fields");
    if (!snapshot)
        return undecidable("has no snapshot to have changed from");
    Values rows_before = snapshot->read.result.rows;
    if (rows_before.count != 1 || read->result.rows.count != 1)
        return unmet("does not have exactly one row before and after", amounts);
    EACH (amount, amounts->object) {
        Number before;
        Number after;
        Number change;
        if (amount->value->kind != VALUE_NUMBER)
            return undecidable("is to change by something that is no number");
        if (!amount_at(rows_before, claim, amount->name, &before) ||
            !amount_at(read->result.rows, claim, amount->name, &after) ||
            !number_subtract(after, before, &change) ||
            number_compare(change, amount->value->number) != 0)
            return unmet("did not change by these amounts", amounts);
    }
    return met;
}

static bool agree_on(Values fields, const Value *left, const Value *right)
{
    EACH (field, fields) {
        if ((*field)->kind != VALUE_TEXT)
            return false;
        if (!value_equal(field_at(left, (*field)->text), field_at(right, (*field)->text)))
            return false;
    }
    return fields.count > 0;
}

static Judgement judge_follows(Run *run, const Value *follows, const Read *read)
{
    const Snapshot *snapshot = run_snapshot(run, read->view, false);
    if (!snapshot)
        return undecidable("has no snapshot of the page before");
    Values previous = snapshot->read.result.rows;
    Values distinct_by = list_at(follows, "distinct_by");
    Values both = previous;
    UNSHARE(run->arena, both);
    EACH (row, read->result.rows) {
        EACH (earlier, previous)
            if (agree_on(distinct_by, *earlier, *row))
                return unmet("repeats a row of the page before", follows);
        PUSH(run->arena, both, *row);
    }
    SortKeys keys = {0};
    Values order_by = list_at(follows, "order_by");
    EACH (text, order_by) {
        SortKey key;
        if ((*text)->kind != VALUE_TEXT || !sort_key_parse((*text)->text, &key))
            return undecidable("is paged in an order that cannot be read");
        PUSH(run->arena, keys, key);
    }
    return judge_ranked(run, keys, both);
}

static Judgement judge_page(Run *run, const Value *claim, const Read *read)
{
    int64_t least = integer_at(claim, "rows", 0);
    int64_t most = flag_at(claim, "at_least") ? integer_at(claim, "size", least) : least;
    if (read->result.rows.count < least || read->result.rows.count > most)
        return unmet("has a page of another length", claim);
    int64_t total = integer_at(claim, "total_at_least", NO_BOUND);
    if (total != NO_BOUND && (!read->result.has_total || read->result.total < total))
        return unmet("gives no total, or too small a one", claim);
    const Value *follows = value_get(claim, "follows");
    return value_is_absent(follows) ? met : judge_follows(run, follows, read);
}

Judgement judge_read(Run *run, const Expectation *expectation, const Value *fields,
                     const Read *read)
{
    Values rows = read->result.rows;
    const Value *row;
    switch (expectation->kind) {
    case EXPECT_CONTAINS:
        return rows_matching(rows, fields, &row) ? met : unmet("has no such row", fields);
    case EXPECT_EXCLUDES:
        return rows_matching(rows, fields, &row) ? unmet("has a row that it should not", fields)
                                                 : met;
    case EXPECT_SATISFIES:
        return judge_satisfies(run, expectation, rows);
    case EXPECT_COUNTS:
        return judge_counts(run, expectation, rows.count);
    case EXPECT_RANKED:
        return judge_ranked(run, expectation->order, rows);
    case EXPECT_AT:
        return judge_at(expectation, fields, rows);
    case EXPECT_CHANGED_BY:
        return judge_changed_by(run, expectation->document, read);
    case EXPECT_PAGE:
        return judge_page(run, expectation->document, read);
    case EXPECT_VALUE_INVARIANTS:
        return judge_wrapped(run, expectation->document, fields, rows);
    }
    abort();
}
