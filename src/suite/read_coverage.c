/* Checks that a suite's `coverage` is whole, and agrees with the suite. */
#include "base/sha256.h"
#include "suite/reader.h"

#include <string.h>

static void require(SuiteReader *reader, bool holds, const char *rule)
{
    if (!holds)
        reader_refuse(reader, "InvalidCoverage", "%s", rule);
}

/* `choices` has a space before and after each word. */
static const char *read_choice(SuiteReader *reader, const Value *object, const char *key,
                               const char *choices)
{
    Name word = reader_name(reader, object, key);
    const char *found = strstr(choices, word);
    while (found && (found == choices || found[-1] != ' ' || found[strlen(word)] != ' '))
        found = *found ? strstr(found + 1, word) : NULL;
    if (!found)
        reader_refuse(reader, "InvalidCoverage", "`%s` must be one of:%s", key, choices);
    return word;
}

static Names read_ids(SuiteReader *reader, const Value *object, const char *key)
{
    Names ids = reader_names(reader, object, key);
    for (uint32_t i = 1; i < ids.count; i++)
        require(reader, strcmp(ids.items[i - 1], ids.items[i]) < 0,
                "each list of ids must be sorted and distinct");
    return ids;
}

static void check_scope(SuiteReader *reader, const Suite *suite, const Value *scope)
{
    reader_object(reader, scope, "scope", "kind component?");
    bool is_system =
        string_equal(read_choice(reader, scope, "kind", " system component "), "system");
    require(reader,
            is_system == !suite->component &&
                string_equal(text_at(scope, "component"), suite->component),
            "`scope` must agree with the provenance's `component`");
}

static void check_filter(SuiteReader *reader, const Suite *suite, const Value *filter,
                         const Value *parent)
{
    if (string_equal(read_choice(reader, filter, "kind", " all explicit "), "all")) {
        reader_object(reader, filter, "filter", "kind");
        return;
    }
    reader_object(reader, filter, "filter", "kind ids parent");
    Names ids = read_ids(reader, filter, "ids");
    bool agrees = ids.count == suite->scenarios.count;
    EACH (id, ids)
        agrees = agrees && scenarios_find(suite->scenarios, *id);
    require(reader, agrees, "the filter's `ids` must be the suite's scenarios");
    const Value *named = value_get(filter, "parent");
    reader_object(reader, named, "parent", "version digest_profile digest");
    const char *digest = reader_text(reader, named, "digest");
    if (!parent || !string_equal(digest, sha256_label(reader->arena, parent->text, parent->length)))
        reader_refuse(reader, "MissingParent",
                      "a filtered suite must come in an ess-conformance-input/1 file, with the "
                      "suite it was cut from");
}

static void check_partition(SuiteReader *reader, const Suite *suite, Names generated,
                            Names authored)
{
    bool partitions = (uint64_t)generated.count + authored.count == suite->scenarios.count;
    EACH (scenario, suite->scenarios)
        partitions = partitions && names_contain_sorted(generated, (*scenario)->id) !=
                                       names_contain_sorted(authored, (*scenario)->id);
    require(reader, partitions, "`generated` and `authored` must partition the scenarios");
}

static uint32_t check_needs(SuiteReader *reader, const Value *entry)
{
    Values needs = reader_list(reader, entry, "needs");
    EACH (need, needs)
        read_subject(reader, *need);
    return needs.count;
}

static void check_outside(SuiteReader *reader, const Suite *suite, const Value *entry)
{
    reader_object(reader, entry, "outside", "scenario origin reason needs");
    read_choice(reader, entry, "origin", " generated authored ");
    const char *reason =
        read_choice(reader, entry, "reason", " other_component origin_selection selection_filter ");
    require(reader, (check_needs(reader, entry) > 0) == string_equal(reason, "other_component"),
            "exactly the scenarios of another component have `needs`");
    require(reader, !scenarios_find(suite->scenarios, reader_text(reader, entry, "scenario")),
            "a scenario cannot be both in the suite and `outside` it");
}

static void check_refused(SuiteReader *reader, const Value *entry)
{
    reader_object(reader, entry, "refused",
                  "origin scenario subject source code message effect retained scope needs");
    if (string_equal(read_choice(reader, entry, "origin", " generated authored "), "generated"))
        read_subject(reader, value_get(entry, "subject"));
    reader_name(reader, entry, "code");
    reader_text(reader, entry, "message");
    read_choice(reader, entry, "effect", " check_not_emitted candidate_not_emitted ");
    read_choice(reader, entry, "scope", " in_scope outside_component outside_origin ");
    check_needs(reader, entry);
}

static void check_sources(SuiteReader *reader, const Value *sources)
{
    if (!reader_kind(reader, sources, "authored_sources", VALUE_OBJECT))
        return;
    EACH (source, sources->object) {
        reader_object(reader, source->value, source->name, "digest scenario disposition");
        read_choice(reader, source->value, "disposition", " accepted refused ");
    }
}

static void check_counts(SuiteReader *reader, const Value *coverage)
{
    const Value *counts = value_get(coverage, "counts");
    if (reader_object(reader, counts, "counts", "generated authored outside refused"))
        EACH (count, counts->object)
            require(reader,
                    integer_at(counts, count->name, -1) == list_at(coverage, count->name).count,
                    "`counts` must be the lengths of the lists");
}

void read_coverage(SuiteReader *reader, const Suite *suite, const Value *parent)
{
    const Value *coverage = suite->coverage;
    const Value *selection = value_get(coverage, "selection");
    reader_object(reader, coverage, "coverage",
                  "selection knowledge generated authored outside refused authored_sources counts");
    reader_object(reader, selection, "selection", "scope origins filter");
    check_scope(reader, suite, value_get(selection, "scope"));
    read_choice(reader, selection, "origins", " generated authored generated_and_authored ");
    read_choice(reader, coverage, "knowledge", " complete_inventory unknown ");
    check_partition(reader, suite, read_ids(reader, coverage, "generated"),
                    read_ids(reader, coverage, "authored"));
    Values outside = reader_list(reader, coverage, "outside");
    EACH (entry, outside)
        check_outside(reader, suite, *entry);
    Values refused = reader_list(reader, coverage, "refused");
    EACH (entry, refused)
        check_refused(reader, *entry);
    check_sources(reader, value_get(coverage, "authored_sources"));
    check_counts(reader, coverage);
    check_filter(reader, suite, value_get(selection, "filter"), parent);
}
