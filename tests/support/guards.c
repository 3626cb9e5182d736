#include "support/guards.h"

#include <stdlib.h>
#include <string.h>

#include "model/print.h"
#include "support/spec.h"

static const char specification[] =
    "format: ess/30\n"
    "system: g\n"
    "version: v1\n"
    "domains: [g.d]\n"
    "domain: g.d\n"
    "types:\n"
    "  - {name: g.d.Small, kind: newtype, of: Integer, invariants: [value >= 0, value <= 3]}\n"
    "  - {name: g.d.Code, kind: newtype, of: String, alphabet: ab1,\n"
    "     invariants: [value.count >= 1, value.count <= 3]}\n"
    "  - {name: g.d.Ref, kind: newtype, of: String, prefix: ab}\n"
    "  - name: g.d.Colour\n"
    "    kind: enum\n"
    "    attributes: [{name: warm, type: Boolean}, {name: rank, type: Integer}]\n"
    "    variants:\n"
    "      - {name: Red, attributes: {warm: true, rank: 1}}\n"
    "      - {name: Green, attributes: {warm: false, rank: 3}}\n"
    "      - {name: Blue, attributes: {warm: false, rank: 2}}\n"
    "  - name: g.d.Span\n"
    "    kind: struct\n"
    "    fields: [{name: lo, type: Integer}, {name: hi, type: Integer},\n"
    "             {name: step, type: Optional<g.d.Small>}]\n"
    "    invariants: [lo <= hi]\n"
    "  - name: g.d.Inputs\n"
    "    kind: struct\n"
    "    fields:\n"
    "      [{name: i, type: Integer}, {name: j, type: Integer}, {name: oi, type: "
    "Optional<Integer>},\n"
    "       {name: small, type: g.d.Small}, {name: tiny, type: g.d.Small},\n"
    "       {name: d, type: Decimal}, {name: od, type: Optional<Decimal>},\n"
    "       {name: b, type: Boolean}, {name: ob, type: Optional<Boolean>},\n"
    "       {name: c, type: g.d.Colour}, {name: oc, type: Optional<g.d.Colour>},\n"
    "       {name: s, type: String}, {name: t, type: String}, {name: os, type: Optional<String>},\n"
    "       {name: code, type: g.d.Code}, {name: ref, type: g.d.Ref},\n"
    "       {name: u, type: Uuid}, {name: v, type: Uuid},\n"
    "       {name: at, type: Timestamp}, {name: due, type: Timestamp},\n"
    "       {name: oat, type: Optional<Timestamp>},\n"
    "       {name: span, type: g.d.Span}, {name: ospan, type: Optional<g.d.Span>},\n"
    "       {name: nums, type: List<Integer>}, {name: smalls, type: Optional<List<g.d.Small>>},\n"
    "       {name: tags, type: List<String>}, {name: spans, type: List<g.d.Span>},\n"
    "       {name: stock, type: 'Map<String, Integer>'}]\n";

/* A puzzle draws on few paths, so that its guards bear on each other. */
static const char *const themes[] = {
    "i j oi small tiny",
    "i d od small",
    "b ob c oc c.warm oc.rank small",
    "s t os s.count t.count",
    "s s.count s.utf8_bytes i",
    "code ref s code.count",
    "s os code ref ref.utf8_bytes",
    "u v b",
    "at due oat",
    "span.lo span.hi span.step ospan ospan.lo ospan.step i",
    "nums nums.count nums.0 nums.1 i",
    "smalls smalls.count nums small",
    "tags tags.count tags.0 s",
    "spans spans.count spans.0.hi stock stock.count i",
    "i d ob c s at nums span.lo",
};

static const char *const texts[] = {"a", "ab", "b", "ba", "Ab", "a1", "aba", " a", "é", "false"};
static const char *const instants[] = {"2020-01-01T00:00:00Z", "2020-01-01T01:00:00+01:00",
                                       "2020-01-01T00:00:01Z", "2020-01-02T00:00:00.5Z",
                                       "2050-06-01T12:00:00Z", "2200-01-01T00:00:00Z"};
static const char *const uuids[] = {"00000000-0000-0000-0000-000000000000",
                                    "00000000-0000-0000-0000-000000000001",
                                    "ffffffff-ffff-ffff-ffff-fffffffffffe"};

typedef struct Generator {
    Arena *arena;
    uint64_t state;
    Paths paths;
    unsigned binders;
} Generator;

uint32_t seeded_number(uint64_t *state, uint32_t bound)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*state >> 33) % bound;
}

uint32_t puzzle_count(uint32_t otherwise)
{
    const char *count = getenv("SPECMUT_GUARDS");
    return count ? (uint32_t)strtoul(count, NULL, 10) : otherwise;
}

static uint32_t roll(Generator *generator, uint32_t bound)
{
    return seeded_number(&generator->state, bound);
}

#define ONE_OF(generator, array) ((array)[roll((generator), COUNT_OF(array))])

Fields puzzle_inputs(Arena *arena)
{
    return spec_type(spec_from_text(arena, specification), name_intern("g.d.Inputs"))->fields;
}

static const Path *extended(Arena *arena, const Path *path, Name name)
{
    const Type *base = type_base(path->type);
    const Field *field = fields_find(base->fields, name);
    Segment segment = {SEGMENT_COUNT, name, .type = type_primitive(TYPE_INTEGER)};
    if (field)
        segment = (Segment){base->kind == TYPE_ENUM ? SEGMENT_ATTRIBUTE : SEGMENT_MEMBER, name,
                            field->index, .type = field->type};
    else if (name[0] == 'u')
        segment.kind = SEGMENT_UTF8_BYTES;
    else if (name[0] != 'c')
        segment = (Segment){SEGMENT_ELEMENT, name, (uint32_t)(name[0] - '0'), .type = base->of};
    Path *longer = CLONE(arena, Path, path);
    UNSHARE(arena, longer->segments);
    PUSH(arena, longer->segments, segment);
    longer->type = segment.type;
    longer->text = arena_format(arena, "%s.%s", path->text, name);
    return longer;
}

static const Path *head_path(Arena *arena, Root root, Name name, uint32_t index, const Type *type)
{
    Path path = {root, name, index, type, .type = type, .text = name};
    return CLONE(arena, Path, &path);
}

static Paths theme_paths(Arena *arena, Fields inputs, const char *theme)
{
    Paths paths = {0};
    for (const char *word = theme; *word; word += *word != 0) {
        size_t length = strcspn(word, " .");
        Name name = name_intern_span(word, length);
        if (word > theme && word[-1] == '.') {
            paths.items[paths.count - 1] = extended(arena, paths.items[paths.count - 1], name);
        } else {
            const Field *field = fields_find(inputs, name);
            PUSH(arena, paths, head_path(arena, ROOT_INPUT, name, field->index, field->type));
        }
        word += length;
    }
    return paths;
}

static TypeKind kind_of(const Path *path)
{
    return type_base(path->type)->kind;
}

static const Value *literal_for(Generator *generator, const Path *path)
{
    static const int64_t extremes[] = {INT64_MIN, INT64_MAX - 1, INT64_MAX, 9007199254740993, 100};
    Arena *arena = generator->arena;
    const Type *base = type_base(path->type);
    if (base->kind == TYPE_BOOLEAN)
        return value_bool(roll(generator, 2));
    if (base->kind == TYPE_ENUM)
        return base->variants.items[roll(generator, base->variants.count)].value;
    if (base->kind == TYPE_STRING)
        return value_text(arena, roll(generator, 12) ? ONE_OF(generator, texts) : "");
    if (base->kind == TYPE_UUID)
        return value_text(arena, ONE_OF(generator, uuids));
    if (base->kind == TYPE_TIMESTAMP)
        return value_text(arena, ONE_OF(generator, instants));
    if (!path->segments.count && path->root == ROOT_INPUT && path->head[0] != 'i' &&
        !roll(generator, 10))
        return value_integer(arena, ONE_OF(generator, extremes));
    if (!roll(generator, base->kind == TYPE_DECIMAL ? 2 : 12))
        return value_number(arena, number_scaled((Wide)roll(generator, 12) * 25 - 50, 2));
    return value_integer(arena, (Wide)roll(generator, 7) - 1);
}

/* Another path that this one can be compared with, or NULL. */
static const Path *partner_for(Generator *generator, const Path *path)
{
    for (int tries = 0; tries < 4; tries++) {
        const Path *other = generator->paths.items[roll(generator, generator->paths.count)];
        if (other != path && (kind_of(other) == kind_of(path) ||
                              (type_is_number(other->type) && type_is_number(path->type))))
            return other;
    }
    return NULL;
}

static Operand coalesced(Generator *generator, const Path *path)
{
    Arena *arena = generator->arena;
    Expr first = {.kind = EXPR_PATH, .type = path->type, .path = path, .text = path->text};
    Expr second = {.kind = EXPR_LITERAL, .type = type_required(path->type), .text = "default"};
    second.literal = literal_for(generator, path);
    Expr call = {.kind = EXPR_COALESCE,
                 .type = second.type,
                 .left = CLONE(arena, Expr, &first),
                 .right = CLONE(arena, Expr, &second),
                 .text = arena_format(arena, "coalesce(%s, default)", path->text)};
    return (Operand){.kind = OPERAND_EXPR, .expr = CLONE(arena, Expr, &call)};
}

static void make_comparison(Generator *generator, Pred *pred)
{
    const Path *path = pred->left.path;
    TypeKind kind = kind_of(path);
    const Path *partner = roll(generator, 2) ? partner_for(generator, path) : NULL;
    pred->kind = PRED_COMPARE;
    pred->comparison = (Comparison)roll(generator, kind == TYPE_BOOLEAN ? 2 : 6);
    pred->right = (Operand){.kind = OPERAND_PATH, .path = partner};
    Wide offset = (Wide)roll(generator, 5) - 2;
    if (kind == TYPE_TIMESTAMP && !roll(generator, 3)) {
        pred->comparison = (Comparison)(CMP_LT + roll(generator, 4));
        pred->right = (Operand){.kind = OPERAND_NOW, .offset = offset * 7200, .unit = 'h'};
    } else if (!partner) {
        pred->right = (Operand){.kind = OPERAND_LITERAL, .literal = literal_for(generator, path)};
    } else if (offset && kind == TYPE_TIMESTAMP && roll(generator, 2)) {
        pred->right =
            (Operand){OPERAND_OFFSET, .path = partner, .offset = offset * 60, .unit = 'm'};
    } else if (offset && kind == TYPE_INTEGER && kind_of(partner) == kind && roll(generator, 2)) {
        pred->right = (Operand){.kind = OPERAND_OFFSET, .path = partner, .offset = offset};
    }
    if (type_is_optional(path->type) && !roll(generator, 4))
        pred->left = coalesced(generator, path);
}

static void add_values(Generator *generator, Pred *pred)
{
    for (uint32_t count = 1 + roll(generator, 3); count; count--)
        PUSH(generator->arena, pred->values, literal_for(generator, pred->left.path));
}

static void make_text_test(Generator *generator, Pred *pred)
{
    const Path *partner = roll(generator, 4) ? NULL : partner_for(generator, pred->left.path);
    pred->kind = PRED_TEXT;
    pred->text_test = (TextTest)roll(generator, 4);
    pred->trims = !roll(generator, 4);
    if (pred->text_test == TEXT_EQUALS) {
        pred->folds_case = !pred->trims || roll(generator, 2);
        add_values(generator, pred);
    } else if (partner) {
        pred->right = (Operand){.kind = OPERAND_PATH, .path = partner};
    } else {
        pred->right.literal = value_text(generator->arena, ONE_OF(generator, texts));
    }
}

static void make_window(Generator *generator, Pred *pred)
{
    static const int16_t offsets[] = {0, 120, -330};
    pred->kind = PRED_WINDOW;
    pred->window.days = (uint8_t)(1 + roll(generator, 127));
    pred->window.from = (uint16_t)(360 * roll(generator, 4));
    pred->window.to = (uint16_t)(180 + 420 * roll(generator, 4));
    pred->window.utc_offset = ONE_OF(generator, offsets);
}

static const Pred *make_guard(Generator *generator, unsigned depth, const Path *favoured);

static void make_quantifier(Generator *generator, Pred *pred)
{
    Arena *arena = generator->arena;
    const Type *collection = type_base(pred->left.path->type);
    pred->binder = name_intern(generator->binders ? "y" : "x");
    const Path *element = head_path(arena, ROOT_BINDER, pred->binder, 0, collection->of);
    const Type *inner = type_base(collection->of);
    if (inner->kind == TYPE_STRUCT)
        element = extended(arena, element, inner->fields.items[roll(generator, 3)].name);
    if (collection->kind == TYPE_LIST && !roll(generator, 4)) {
        pred->kind = PRED_DISTINCT;
        pred->right.path = element->segments.count ? element : NULL;
        return;
    }
    pred->kind = roll(generator, 2) ? PRED_FORALL : PRED_EXISTS;
    PUSH(arena, generator->paths, element);
    generator->binders++;
    PUSH(arena, pred->children, make_guard(generator, roll(generator, 2), element));
    generator->binders--;
    generator->paths.count--;
}

static const Pred *make_leaf(Generator *generator, const Path *path)
{
    Pred *pred = NEW(generator->arena, Pred);
    pred->left = (Operand){.kind = OPERAND_PATH, .path = path};
    TypeKind kind = kind_of(path);
    bool is_collection = kind == TYPE_LIST || kind == TYPE_MAP;
    uint32_t choice = roll(generator, 12);
    if (kind == TYPE_STRUCT || (is_collection && generator->binders > 1) ||
        (choice < 2 && type_is_optional(path->type))) {
        pred->kind = PRED_DEFINED;
    } else if (is_collection) {
        make_quantifier(generator, pred);
    } else if (choice == 2 && kind == TYPE_TIMESTAMP) {
        make_window(generator, pred);
    } else if (choice == 2) {
        pred->kind = PRED_TRUTHY;
    } else if (choice < 5 && choice > 2 && kind != TYPE_TIMESTAMP) {
        pred->kind = choice == 3 ? PRED_ANY_OF : PRED_NONE_OF;
        add_values(generator, pred);
    } else if (choice > 7 && kind == TYPE_STRING) {
        make_text_test(generator, pred);
    } else {
        make_comparison(generator, pred);
    }
    return pred;
}

static const Pred *make_guard(Generator *generator, unsigned depth, const Path *favoured)
{
    Paths paths = generator->paths;
    if (depth == 0)
        return make_leaf(generator,
                         favoured ? favoured : paths.items[roll(generator, paths.count)]);
    uint32_t choice = roll(generator, 5);
    if (choice == 0)
        return pred_not(generator->arena, make_guard(generator, depth - 1, favoured));
    Preds children = {0};
    for (uint32_t count = 2 + roll(generator, 2); count; count--, favoured = NULL)
        PUSH(generator->arena, children, make_guard(generator, roll(generator, depth), favoured));
    return pred_connective(generator->arena, choice % 2 ? PRED_ALL : PRED_ANY, children);
}

Puzzle puzzle_generate(Arena *arena, Fields inputs, uint64_t seed)
{
    Generator generator = {.arena = arena, .state = seed * 0x9E3779B97F4A7C15U};
    generator.paths = theme_paths(arena, inputs, themes[seed % COUNT_OF(themes)]);
    Puzzle puzzle = {0};
    EACH (path, generator.paths)
        if (!fields_find(puzzle.inputs, (*path)->head))
            PUSH(arena, puzzle.inputs, inputs.items[(*path)->index]);
    for (uint32_t count = 1 + roll(&generator, 8); count; count--) {
        Claim claim = {.guard = make_guard(&generator, roll(&generator, 3), NULL)};
        claim.truth = roll(&generator, 24) ? (Truth)roll(&generator, 2) : TRUTH_UNKNOWN;
        claim.is_denied = !roll(&generator, 5);
        PUSH(arena, puzzle.claims, claim);
    }
    puzzle.need = puzzle.claims.count - (puzzle.claims.count > 4 && !roll(&generator, 4));
    return puzzle;
}

const char *puzzle_display(Arena *arena, const Puzzle *puzzle)
{
    static const char *const truths[] = {"false", "true", "unknown"};
    Text text = {.arena = arena};
    text_format(&text, "%u of:\n", puzzle->need);
    EACH (claim, puzzle->claims)
        text_format(&text, "  %s%s: %s\n", claim->is_denied ? "not " : "", truths[claim->truth],
                    pred_display(arena, claim->guard));
    return text_string(&text);
}

static const Term *term_by_index(const TermScope *scope, const Path *path)
{
    return ((const Term **)scope->context)[path->index];
}

TermScope scope_of_terms(const Term **terms)
{
    return (TermScope){.head = term_by_index, .context = terms};
}

const Formula *puzzle_formula(Solver *solver, Arena *arena, const Puzzle *puzzle,
                              const Term **terms)
{
    TermScope scope = scope_of_terms(terms);
    Formulas formulas = {0};
    EACH (claim, puzzle->claims) {
        const Formula *formula = formula_pred(solver, claim->guard, &scope, claim->truth);
        PUSH(arena, formulas, claim->is_denied ? formula_not(solver, formula) : formula);
    }
    return formula_at_least(solver, formulas, puzzle->need);
}
