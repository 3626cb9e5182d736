/* Value sources against their targets: `payload`, `sets` and a binding's `mapping`. */
#include "check/checker.h"

#include "model/conform.h"

typedef struct Sink {
    Checker *checker;
    const Outcome *outcome; /* NULL in a binding */
    bool is_write;
} Sink;

static bool is_within(const Path *inner, Root root, const Path *outer)
{
    if (!inner || inner->root != root || inner->head != outer->head ||
        inner->segments.count < outer->segments.count)
        return false;
    for (uint32_t i = 0; i < outer->segments.count; i++)
        if (inner->segments.items[i].name != outer->segments.items[i].name)
            return false;
    return true;
}

/* Whether the predicate can be `truth` only where `path`, which it reads from `root`, has a value.
 */
static bool proves_present(const Pred *pred, bool truth, Root root, const Path *path)
{
    if (!pred)
        return false;
    if (pred->kind == PRED_NOT)
        return proves_present(pred->children.items[0], !truth, root, path);
    if (pred->kind == PRED_ALL || pred->kind == PRED_ANY) {
        bool one_suffices = (pred->kind == PRED_ALL) == truth;
        EACH (child, pred->children)
            if (proves_present(*child, truth, root, path) == one_suffices)
                return one_suffices;
        return !one_suffices;
    }
    if (pred->kind == PRED_DEFINED && !truth)
        return false;
    return is_within(pred->left.path, root, path) || is_within(pred->right.path, root, path);
}

const Path *branch_refused_absence(const Model *model, const Outcome *outcome)
{
    if (!branch_is_input_refusal(model, outcome))
        return NULL;
    const Pred *when = model_guard(model, outcome)->when;
    if (when->kind != PRED_NOT || when->children.items[0]->kind != PRED_DEFINED)
        return NULL;
    return when->children.items[0]->left.path;
}

static bool is_narrowed(const Model *model, const Outcome *outcome, const Path *whole)
{
    /* What has to be present is the last Optional on the way. */
    Path path = *whole;
    while (path.segments.count &&
           !type_may_be_absent(path.segments.items[path.segments.count - 1].type))
        path.segments.count--;
    const Guard *guard = model_guard(model, outcome);
    Root in_guard = path.root == ROOT_SUBJECT ? ROOT_ROW : path.root;
    if (proves_present(guard->when, true, path.root, &path) ||
        proves_present(guard->subject, true, in_guard, &path))
        return true;
    EACH (test, guard->related)
        if (is_within(test->via.path, path.root, &path) ||
            proves_present(test->predicate, true, path.root, &path))
            return true;
    if (guard->when)
        return false;
    EACH (sibling, outcome->command->outcomes)
        if (is_within(branch_refused_absence(model, *sibling), path.root, &path))
            return true;
    return false;
}

static bool is_known_present(const Sink *sink, const Source *source)
{
    const Model *model = sink->checker->model;
    if (!sink->outcome)
        return false;
    if (source->kind == SOURCE_PATH)
        return is_narrowed(model, sink->outcome, source->path);
    const Guard *guard = model_guard(model, sink->outcome);
    return guard->related.count || guard->row_set ||
           (source->hops.count && is_narrowed(model, sink->outcome, source->hops.items[0].path));
}

/* The condition of a binding narrows what its event carries. */
static bool is_present_for_binding(const Reaction *reaction, const Source *source)
{
    return source->kind == SOURCE_PATH && proves_present(reaction->where, true, source->path->root,
                                                         &(Path){.head = source->path->head});
}

static void mismatch(const Sink *sink, const Assignment *assignment, const char *why)
{
    diag_error(sink->checker->diags, assignment->span,
               sink->outcome ? "ESS-COMMAND-002" : "ESS-BINDING-002", "`%s` is `%s`, and %s",
               assignment->target->name, assignment->target->type->name, why);
}

static void check_read_type(const Sink *sink, const Assignment *assignment, const Source *source)
{
    const Spec *spec = sink->checker->model->spec;
    const Type *target = assignment->target->type;
    if (!source->type || spec_permits(spec, source->type, target))
        return;
    bool fits_if_present = spec_permits(spec, type_required(source->type), target);
    if (fits_if_present && is_known_present(sink, source))
        return;
    mismatch(sink, assignment,
             arena_format(sink->checker->scratch, "its source is `%s`", source->type->name));
    diag_hint(sink->checker->diags, "%s",
              fits_if_present ? "nothing shows that the source is present here"
                              : "a `conversions` entry can permit the crossing");
}

static void check_literal(const Sink *sink, const Assignment *assignment, const Value *literal)
{
    Arena *scratch = sink->checker->scratch;
    const char *misfit = value_misfit(scratch, assignment->target->type, literal);
    if (misfit)
        mismatch(sink, assignment, arena_format(scratch, "the literal does not fit: %s", misfit));
}

static void check_assignments(const Sink *sink, Assignments assignments);

static void check_source(const Sink *sink, const Assignment *assignment, const Source *source)
{
    const Type *target = assignment->target->type;
    switch (source->kind) {
    case SOURCE_LITERAL:
        check_literal(sink, assignment, source->literal);
        break;
    case SOURCE_CLEARED:
        if (!sink->is_write)
            diag_error(sink->checker->diags, assignment->span, "ESS-COMMAND-001",
                       "`%s` is `cleared`, which only `sets` can say", assignment->target->name);
        else if (!type_may_be_absent(target))
            mismatch(sink, assignment, "only an Optional field can be cleared");
        break;
    case SOURCE_INCREMENT:
        if (!type_is_number(type_base(target)))
            mismatch(sink, assignment, "only a number can be incremented");
        break;
    case SOURCE_ELSE:
        check_read_type(sink, assignment, source);
        check_source(sink, assignment, source->otherwise);
        break;
    case SOURCE_STRUCT:
        check_assignments(sink, source->members);
        break;
    case SOURCE_PATH:
    case SOURCE_RELATED:
    case SOURCE_SELECTED:
    case SOURCE_COUNT:
    case SOURCE_MISSING:
        check_read_type(sink, assignment, source);
        break;
    case SOURCE_APPEND:
        if (type_base(target)->kind != TYPE_LIST)
            mismatch(sink, assignment, "only a list can be appended to");
        break;
    case SOURCE_GENERATED:
    case SOURCE_EXPR:
    case SOURCE_SELECTION:
        break; /* typed when they are parsed, and no patch edits them */
    }
}

static void check_assignments(const Sink *sink, Assignments assignments)
{
    EACH (assignment, assignments)
        check_source(sink, assignment, assignment->source);
}

/* By field index. */
static const bool *assigned_flags(Arena *arena, Fields fields, Assignments assignments)
{
    bool *is_assigned = NEW_ARRAY(arena, bool, fields.count);
    EACH (assignment, assignments)
        is_assigned[assignment->target->index] = true;
    return is_assigned;
}

static void check_fields_are_sourced(Checker *checker, const Outcome *outcome,
                                     const Emission *emission)
{
    Fields fields = emission->event->fields;
    const bool *is_sourced = assigned_flags(checker->scratch, fields, emission->payload);
    EACH (field, fields) {
        if (is_sourced[field->index])
            continue;
        outcome_error(checker, outcome, 5, "gives `%s` of `%s` no source", field->name,
                      emission->event->name);
        diag_hint(checker->diags, "add it under `payload`; `{generated: true}` leaves it open");
    }
}

void check_payloads(Checker *checker, const Command *command)
{
    Outcomes outcomes = checker_outcomes(checker, command);
    EACH (outcome, outcomes) {
        Sink sink = {.checker = checker, .outcome = *outcome};
        const Result *result = model_result(checker->model, *outcome);
        check_assignments(&sink, result->error_payload);
        EACH (emission, result->emits) {
            check_assignments(&sink, emission->payload);
            if (checker_is_from(checker, FORMAT_SOURCED_EVENTS))
                check_fields_are_sourced(checker, *outcome, emission);
        }
    }
}

/* Only a warning where `sets` cannot yet say `generated`. */
static void check_invariants_have_values(Checker *checker, const Outcome *outcome, Assignments sets)
{
    const Entity *entity = outcome->entity;
    Paths paths = {0};
    EACH (invariant, entity->invariants)
        pred_collect_paths(checker->scratch, *invariant, &paths);
    const bool *is_set = assigned_flags(checker->scratch, entity->slots, sets);
    bool *is_reported = NEW_ARRAY(checker->scratch, bool, entity->slots.count);
    EACH (item, paths) {
        const Path *path = *item;
        if (path->root != ROOT_ROW || path->index < SLOT_FIRST_FIELD || is_set[path->index] ||
            is_reported[path->index] || type_may_be_absent(path->head_type))
            continue;
        is_reported[path->index] = true;
        (checker_is_from(checker, FORMAT_GENERATED_WRITES) ? diag_error : diag_warning)(
            checker->diags, outcome->span, "ESS-COMMAND-018",
            "`%s/%s` leaves `%s` unset, and an invariant of `%s` reads it", outcome->command->name,
            outcome->name, path->head, entity->name);
    }
}

static void check_reads_of_payload(Checker *checker, const Outcome *outcome, Assignments sets)
{
    Paths paths = {0};
    EACH (write, sets)
        source_collect_paths(checker->scratch, write->source, &paths);
    const Result *result = model_result(checker->model, outcome);
    EACH (path, paths) {
        bool is_available = (*path)->root != ROOT_PAYLOAD;
        EACH (emission, result->emits)
            is_available |= emission->event->name == (*path)->head;
        if (!is_available)
            outcome_error(checker, outcome, 1, "reads the payload of `%s`, which it does not emit",
                          (*path)->head);
    }
}

void check_writes(Checker *checker, const Command *command)
{
    Outcomes outcomes = checker_outcomes(checker, command);
    EACH (outcome, outcomes) {
        Sink sink = {.checker = checker, .outcome = *outcome, .is_write = true};
        const Effect *effect = model_effect(checker->model, *outcome);
        check_assignments(&sink, effect->sets);
        check_reads_of_payload(checker, *outcome, effect->sets);
        EACH (affect, effect->affects) {
            check_assignments(&sink, affect->sets);
            check_reads_of_payload(checker, *outcome, affect->sets);
        }
        if ((*outcome)->action == ACTION_CREATES)
            check_invariants_have_values(checker, *outcome, effect->sets);
    }
}

static void check_accessor(Checker *checker, const Reaction *reaction, const Assignment *assignment)
{
    const Source *source = assignment->source;
    uint32_t depth = source->path->segments.count;
    if (depth && path_may_be_absent(source->path, depth - 1) &&
        !type_may_be_absent(assignment->target->type) && !is_present_for_binding(reaction, source))
        diag_error(checker->diags, assignment->span, "ESS-BINDING-015",
                   "`%s` is required, and `%s` may have no value", assignment->target->name,
                   source->path->text);
}

void check_mapping(Checker *checker, const Binding *binding)
{
    const Reaction *reaction = model_reaction(checker->model, binding);
    Sink sink = {.checker = checker};
    EACH (assignment, reaction->mapping) {
        Source source = *assignment->source;
        uint32_t errors = checker->diags->error_count;
        if (source.kind == SOURCE_PATH)
            check_accessor(checker, reaction, assignment);
        if (source.type && is_present_for_binding(reaction, &source) &&
            !spec_permits(checker->model->spec, source.type, assignment->target->type))
            source.type = type_required(source.type);
        if (checker->diags->error_count == errors)
            check_source(&sink, assignment, &source);
    }
    Fields input = binding->command->input;
    const bool *is_mapped = assigned_flags(checker->scratch, input, reaction->mapping);
    EACH (field, input)
        if (!is_mapped[field->index] && !type_may_be_absent(field->type))
            diag_error(checker->diags, binding->span, "ESS-BINDING-005",
                       "`%s` maps nothing to `%s`, which `%s` requires", binding->name, field->name,
                       binding->command->name);
}
