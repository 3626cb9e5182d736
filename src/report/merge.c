/* Joins the shards of one audit into the result that a single run would have given. */
#include "audit/detail.h"
#include "base/json.h"
#include "base/map.h"
#include "report/report.h"

typedef struct Shard {
    const char *path;
    const AuditResult *result;
} Shard;

typedef LIST(Shard) Shards;

const AuditResult *report_read_detail(Arena *arena, const char *path, Failure *failure)
{
    JsonFile file = {0};
    return json_read_file(arena, path, &file, failure)
               ? detail_read(arena, file.root, path, failure)
               : NULL;
}

/* All that the shards of one audit have in common. */
static AuditResult common_part(const AuditResult *result)
{
    static const AuditResult EMPTY;
    AuditResult common = *result;
    common.mutants = EMPTY.mutants;
    common.unavailable = common.unmutated = EMPTY.unmutated;
    common.rejected_entries = EMPTY.rejected_entries;
    return common;
}

/* Sources are left out: jobs may have checked them out in different places, and the digest speaks
 * for their meaning. */
static const Value *identity_of(Arena *arena, const AuditResult *result)
{
    AuditResult common = common_part(result);
    common.sources.count = 0;
    return detail_document(arena, &common);
}

static Name differing_member(const Value *left, const Value *right)
{
    EACH (member, left->object)
        if (!string_equal(member->name, "shard") &&
            !value_equal(member->value, value_member(right, member->name)))
            return member->name;
    return NULL;
}

static bool check_same_audit(Arena *arena, Shards shards, Failure *failure)
{
    const Value *first = identity_of(arena, shards.items->result);
    EACH (shard, shards) {
        const Value *other = identity_of(arena, shard->result);
        Name member = differing_member(first, other);
        member = member ? member : differing_member(other, first);
        if (member)
            return fail_with(failure, "%s is a shard of another audit than %s: its `%s` differs",
                             shard->path, shards.items->path, member);
    }
    return true;
}

/* A whole audit is its own only shard. */
static uint32_t shard_number(const Shard *shard)
{
    return shard->result->shard ? shard->result->shard : 1;
}

static int compare_shards(const void *left, const void *right, void *context)
{
    (void)context;
    return (shard_number(left) > shard_number(right)) - (shard_number(left) < shard_number(right));
}

static bool check_each_once(Shards shards, Failure *failure)
{
    uint32_t count = shards.items->result->shard_count ? shards.items->result->shard_count : 1;
    for (uint32_t i = 1; i < shards.count; i++)
        if (shard_number(&shards.items[i]) == shard_number(&shards.items[i - 1]))
            return fail_with(failure, "shard %u/%u is repeated: both %s and %s hold it",
                             shard_number(&shards.items[i]), count, shards.items[i - 1].path,
                             shards.items[i].path);
    for (uint32_t i = 0; i < count; i++)
        if (i == shards.count || shard_number(&shards.items[i]) != i + 1)
            return fail_with(failure, "shard %u/%u is missing: give the detail report of each",
                             i + 1, count);
    return true;
}

/* Mutants, listed sites and rejected entries all start with their id. */
_Static_assert(!offsetof(MutantResult, id) && !offsetof(ListedSite, id) &&
                   !offsetof(RejectedEntry, id),
               "compare_leading_strings reads the first member");

static void add_shard(Arena *arena, AuditResult *merged, Map *rejected, const AuditResult *shard)
{
    EACH (mutant, shard->mutants)
        PUSH(arena, merged->mutants, *mutant);
    EACH (site, shard->unavailable)
        PUSH(arena, merged->unavailable, *site);
    EACH (site, shard->unmutated)
        PUSH(arena, merged->unmutated, *site);
    /* Every shard may find the same entry stale or gone. The one that has its mutant knows best. */
    EACH (entry, shard->rejected_entries) {
        const RejectedEntry *known = map_get_string(rejected, entry->id);
        if (!known)
            PUSH(arena, merged->rejected_entries, *entry);
        if (!known || string_equal(known->problem, "stale"))
            map_put_string(arena, rejected, entry->id, entry);
    }
}

static AuditResult *join(Arena *arena, Shards shards)
{
    AuditResult *merged = NEW(arena, AuditResult);
    *merged = common_part(shards.items->result);
    merged->shard = merged->shard_count = 0;
    Map rejected = {0};
    EACH (shard, shards)
        add_shard(arena, merged, &rejected, shard->result);
    EACH (entry, merged->rejected_entries)
        *entry = *(const RejectedEntry *)map_get_string(&rejected, entry->id);
    SORT(merged->mutants, compare_leading_strings, NULL);
    SORT(merged->unavailable, compare_leading_strings, NULL);
    SORT(merged->unmutated, compare_leading_strings, NULL);
    SORT(merged->rejected_entries, compare_leading_strings, NULL);
    return merged;
}

const AuditResult *report_merge(Arena *arena, Strings paths, Failure *failure)
{
    Shards shards = {0};
    EACH (path, paths) {
        const AuditResult *result = report_read_detail(arena, *path, failure);
        if (!result)
            return NULL;
        PUSH(arena, shards, (Shard){*path, result});
    }
    if (!shards.count) {
        fail_with(failure, "there is no detail report to merge");
        return NULL;
    }
    SORT(shards, compare_shards, NULL);
    if (!check_same_audit(arena, shards, failure) || !check_each_once(shards, failure))
        return NULL;
    const AuditResult *merged = join(arena, shards);
    for (uint32_t i = 1; i < merged->mutants.count; i++) {
        const char *id = merged->mutants.items[i].id;
        if (string_equal(id, merged->mutants.items[i - 1].id)) {
            fail_with(failure, "two shards hold `%s`, so they are not of one audit", id);
            return NULL;
        }
    }
    return merged;
}
