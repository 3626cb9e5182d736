/* Scenarios as data. A suite names things and never points into a model, so a foreign suite and
 * one of ours are the same kind of thing. */
#pragma once

#include "base/diag.h"
#include "base/map.h"
#include "base/sha256.h"
#include "base/stream.h"
#include "model/spec.h"

typedef enum StepKind {
    STEP_EXECUTE_COMMAND, /* a NULL `values` is execute_command_without_input */
    STEP_CONFIGURE_EXTERNAL_OUTCOME,
    STEP_EXPECT_OUTCOME,
    STEP_EXPECT_ERROR,
    STEP_EXPECT_NO_ERROR,
    STEP_EXPECT_EVENT, /* written as expect_event_values if `values` holds a reference */
    STEP_EXPECT_NO_EVENT,
    STEP_EXPECT_NO_EVENTS,
    STEP_EXPECT_NO_OTHER_EVENT, /* no declared event outside `names`; spelled out when written */
    STEP_CAPTURE_INSTANCE,
    STEP_ESTABLISH_ENTITY,
    STEP_EXPECT_NOT_GRANTED,
    STEP_READ_AS,
    STEP_QUERY_VIEW,
    STEP_EXPECT_VIEW,
    STEP_EVENTUALLY_VIEW,
    STEP_EVENTUALLY_EVENT,
    STEP_SNAPSHOT_SUBJECT,
    STEP_EXPECT_SUBJECT_UNCHANGED,
    STEP_SNAPSHOT_COMPLETE_SUBJECT,
    STEP_EXPECT_COMPLETE_SUBJECT_UNCHANGED,
    STEP_EXPECT_SUBJECT_ABSENT,
    STEP_SNAPSHOT_VIEW,
    STEP_EXPECT_VIEW_UNCHANGED,
    STEP_REDELIVER_EVENT,
    STEP_DELIVER_EVENT,
    STEP_EXPECT_INVOCATION,
    STEP_EXPECT_EVERY_INVOCATION,
    STEP_EXPECT_NO_INVOCATION,
    STEP_EXPECT_NO_PUBLICATION,
    STEP_EXPECT_PUBLICATION_COUNT,
    STEP_MARK_INSTANT,
    STEP_EXPECT_NOT_BEFORE,
    STEP_EXPECT_WITHIN,
    STEP_EXPECT_QUIET,
    STEP_EXPECT_HALT,
    STEP_EVENTUALLY_HALT,
    STEP_EXPECT_DIRECT_RESPONSE,
    STEP_EXPECT_RESPONSE_PAYLOAD,
    STEP_CAPTURE_COMMAND_RESULT,
    STEP_EXPECT_REPLAY_RESULT,
    STEP_RESOLVE_FIXTURES,
    STEP_HOLD_NOW,
    STEP_AWAIT_OUTCOME,
    STEP_EXPECT_NOT_ISSUED,
    STEP_CHECK_PERIODIC,
    STEP_EXPECT_READING_ORDER,
    STEP_UNKNOWN, /* makes its scenario unsupported; `subject` is its tag, `detail` the step */
} StepKind;

typedef struct ShapeLeaf {
    const char *path;
    Names segments;
    TypeKind holds; /* a primitive, enum, list, map or union */
    Names variants;
    bool is_optional;
    Presence presence;
} ShapeLeaf;

typedef struct Shape {
    LIST(ShapeLeaf) leaves;
    Hash hash;
} Shape;

typedef enum ExpectationKind {
    EXPECT_CONTAINS,
    EXPECT_EXCLUDES,
    EXPECT_SATISFIES,
    EXPECT_COUNTS,
    EXPECT_RANKED,
    EXPECT_AT,
    EXPECT_CHANGED_BY,
    EXPECT_PAGE,
    EXPECT_VALUE_INVARIANTS,
} ExpectationKind;

enum { NO_BOUND = -1, LAST_ROW = -1 };

typedef struct Expectation {
    ExpectationKind kind;
    const Value *fields;
    const Value *document; /* `satisfies`: the predicate; `page` and the rarer kinds: as written */
    const Pred *predicate; /* over ROOT_VALUE */
    bool counts_text;      /* which a predicate that was read without types does not show */
    int64_t at_least;
    int64_t at_most;
    int64_t position;
    SortKeys order;
} Expectation;

typedef struct Step {
    StepKind kind;
    bool flag;    /* expect_not_granted: every declared event outside `names` is unpublished;
                   * expect_no_invocation: `obligation`;
                   * expect_event: only the first occurrence counts, as before /44 */
    Name subject; /* the command, event, error, view or entity that the step is about */
    /* The outcome, actor, binding, captured field, established state, authority, instant, or the
     * input that names an awaited command's row. */
    Name qualifier;
    Name entity;          /* capture_instance */
    const char *instance; /* capture_instance, establish_entity */
    /* An object: the input, payload, error or row fields, params or subject. May hold references
     * where the format allows them. */
    const Value *values;
    /* The caller, established identity, delivered context, `selecting`, or awaited instance. */
    const Value *extra;
    const Value *detail; /* the rarer steps' remaining members, as the suite spells them */
    const Shape *shape;
    const Expectation *expectation;
    Names names;
    int64_t number; /* times, count or seconds; 0 where the member is left out */
} Step;

typedef LIST(Step) Steps;

typedef enum SubjectKind {
    SUBJECT_DOMAIN,
    SUBJECT_TYPE,
    SUBJECT_ENTITY,
    SUBJECT_COMMAND,
    SUBJECT_OUTCOME,
    SUBJECT_EVENT,
    SUBJECT_ERROR,
    SUBJECT_VIEW,
    SUBJECT_ACTOR,
    SUBJECT_TRANSITION,
    SUBJECT_BINDING,
    SUBJECT_COMPONENT,
} SubjectKind;

typedef struct Subject {
    SubjectKind kind;
    Name name;
    Name member; /* the outcome or transition */
} Subject;

typedef struct ScenarioText ScenarioText;

typedef struct Scenario {
    const char *id;
    const char *purpose; /* the writer cuts it to the format's limit */
    Steps steps;
    /* What it depends on beyond what its steps name; the writer adds those, and sorts. */
    LIST(Subject) source;
    const Value *one_time_response;
    const Value *one_time_catalog; /* the suite's `one_time_response`, which that may refer to */
    bool is_authored;
    Hash content;             /* of the steps and the one-time trace: equal content runs alike */
    const ScenarioText *text; /* only in what scenario_spelled returns */
} Scenario;

typedef LIST(const Scenario *) Scenarios;

/* What synthesis could not write (D9). */
typedef struct Refusal {
    const char *code;
    const char *scenario;
    const char *subject;
    const char *reason; /* for people; no part of its identity */
} Refusal;

typedef LIST(Refusal) Refusals;

typedef struct Suite {
    unsigned version; /* as read; 0 in one of ours, which is stamped when written */
    Name system;
    const char *specification_version;
    const char *spec_digest;
    const char *contract_digest;
    Name component;
    Names events;        /* every declared event, in name order */
    Scenarios scenarios; /* in byte order of id */
    const Value *coverage;
    /* Of a suite that was read: kept so that writing it again loses nothing. */
    unsigned least_version;
    const Value *synthesis_seeds;
    const Value *one_time_response;
    const char *digest; /* of the bytes that it was read from or last written as */
    FileBytes read_from;
} Suite;

/* A mutant's suite, as a difference from the baseline's. Each list is in order. */
typedef struct SuiteDelta {
    Scenarios changed; /* new ids, and ids whose scenario differs in any way */
    Scenarios removed; /* the baseline's scenarios whose id is gone */
    Refusals added_refusals;
    Refusals removed_refusals;
} SuiteDelta;

/* Of a now_offset or hold_now, in seconds: twice the century that a guard may add to `now`. */
#define LONGEST_OFFSET (200LL * 365 * 24 * 60 * 60)
#define SUITE_VERSION_PREFIX "ess-conformance/"
enum { SUITE_OLDEST_WRITTEN = 34, SUITE_NEWEST = 63 };

void step_hash(Hash *hash, const Step *step);
/* Sets `content`, once the steps are final. */
void scenario_seal(Scenario *scenario);
Scenario *scenario_deep_copy(Arena *arena, const Scenario *scenario);
/* The lowest suite version that has this step as it stands. */
unsigned step_version(const Step *step);
/* False if it holds a reference where the format takes only plain JSON. */
bool step_is_writable(const Step *step);
/* The lowest version that has this family of ids; 0 if none has. */
unsigned scenario_id_version(const char *id);
bool scenario_id_is_authored(const char *id);
/* The form of instance, instant and authored names: lower-case words joined by hyphens. */
bool scenario_name_is_valid(const char *name);
/* The step's tag in a suite. */
const char *step_name(const Step *step);
/* The lowest from 34 that admits the scenario. */
unsigned scenario_version(const Scenario *scenario);
void scenarios_sort(Scenarios *scenarios);
const Scenario *scenarios_find(Scenarios scenarios, const char *id);
/* For names in byte order, such as the catalog of events. */
bool names_contain_sorted(Names names, const char *name);
int refusal_compare(const Refusal *left, const Refusal *right);
void refusals_sort(Refusals *refusals);
/* Everything but the digests. */
Suite suite_with_delta(Arena *arena, const Suite *baseline, const SuiteDelta *delta);

/* `due` or `due desc`. */
bool sort_key_parse(const char *text, SortKey *key);

/* Sorts the leaves, splits their paths and sets the hash. */
void shape_seal(Arena *arena, Shape *shape);
const Shape *shape_of_fields(Arena *arena, Fields fields);
/* The first leaf that the payload does not fit, or NULL. No shape admits everything. */
const ShapeLeaf *shape_misfit(const Shape *shape, const Value *payload);
/* NULL is a missing member. */
bool leaf_admits(const ShapeLeaf *leaf, const Value *value);
/* By its JSON form alone, as a suite's runner judges it. */
bool kind_admits(TypeKind kind, const Value *value);
/* `{fields, declarations}`, as the typed steps carry them. */
Members contract_of_fields(Arena *arena, Fields fields);

/* Writes canonical suite.json in the lowest version that admits it, and sets `version` and
 * `digest`. `max_version` (0 is none) only keeps the /52 shorthand out. */
void suite_write(Text *out, Suite *suite, unsigned max_version);
/* Sets those two, and keeps no text. */
void suite_take_digest(Arena *arena, Suite *suite, unsigned max_version);
/* What suite_write writes and sets, once it is poured. */
Stream suite_stream(Arena *arena, Suite *suite, unsigned max_version);
/* Spells scenarios for one thread, each distinct step and source once. */
typedef struct Speller {
    Arena *arena; /* holds the texts */
    Names events;
    bool abridges; /* with the /52 shorthand */
    Map steps;
    Map sources;
    size_t held; /* the bytes of those */
} Speller;
Speller speller_new(Arena *arena, const Suite *suite, unsigned max_version);
/* Its id, content and text, in the speller's arena. It has no steps: it can only be written, in
 * any suite with the speller's events and `max_version`. It resets `scratch`. */
const Scenario *scenario_spelled(Speller *speller, Arena *scratch, const Scenario *scenario);
/* The scenarios' ids, by the layout alone, so only for bytes that are known to be ours. None if
 * one holds an escape. */
Strings suite_written_ids(Arena *arena, FileBytes written);
/* NULL on a refusal, whose message starts with the format's name for it, after the path. */
const Suite *suite_read_file(Arena *arena, const char *path, Failure *failure);
const Suite *suite_read_bytes(Arena *arena, const char *path, const char *bytes, size_t length,
                              Failure *failure);
