#include "check/finite.h"

#include <string.h>

enum { CASE_LIMIT = 64, NODE_LIMIT = 128 };

void space_start(Space *space, bool takes_booleans, bool takes_presence)
{
    space->takes_booleans = takes_booleans;
    space->takes_presence = takes_presence;
    space->case_count = 1;
    space->node_count = 0;
    space->dimension_count = 0;
}

static bool is_same_dimension(const Dimension *left, const Dimension *right)
{
    if (left->root != right->root || left->index != right->index || left->depth != right->depth)
        return false;
    if (left->via != right->via && !(left->via && right->via && path_equal(left->via, right->via)))
        return false;
    for (uint32_t i = 0; i < left->depth; i++)
        if (left->path->segments.items[i].index != right->path->segments.items[i].index)
            return false;
    return true;
}

static const Dimension *find_dimension(const Space *space, const Dimension *wanted)
{
    for (uint32_t i = 0; i < space->dimension_count; i++)
        if (is_same_dimension(&space->dimensions[i], wanted))
            return &space->dimensions[i];
    return NULL;
}

static bool add_dimension(Space *space, Dimension dimension)
{
    if (find_dimension(space, &dimension))
        return true;
    if (space->dimension_count == SPACE_DIMENSION_LIMIT || !dimension.size ||
        dimension.size > CASE_LIMIT / space->case_count)
        return false;
    dimension.stride = space->case_count;
    space->case_count *= dimension.size;
    space->dimensions[space->dimension_count++] = dimension;
    return true;
}

static const Segment *read_attribute(const Path *path)
{
    uint32_t count = path->segments.count;
    const Segment *last = count ? &path->segments.items[count - 1] : NULL;
    return last && last->kind == SEGMENT_ATTRIBUTE ? last : NULL;
}

/* What a leaf's path reads. Its size is zero unless the prover can list its values. */
static Dimension leaf_dimension(const Pred *leaf, const Path *via)
{
    const Path *path = leaf->left.path;
    Dimension dimension = {
        .root = path->root,
        .index = path->index,
        .path = path,
        .depth = path->segments.count - (read_attribute(path) != NULL),
        .via = path->root == ROOT_ROW ? via : NULL,
    };
    uint32_t depth = dimension.depth;
    if (path->root != ROOT_INPUT && path->root != ROOT_ROW)
        return dimension;
    for (uint32_t i = 0; i < depth; i++)
        if (path->segments.items[i].kind != SEGMENT_MEMBER)
            return dimension;
    if (depth && path_may_be_absent(path, depth - 1))
        return dimension;
    if (path_may_be_absent(path, depth)) {
        dimension.size = leaf->kind == PRED_DEFINED && !read_attribute(path) ? 2 : 0;
        return dimension;
    }
    dimension.type = type_base(depth ? path->segments.items[depth - 1].type : path->head_type);
    if (dimension.type->kind == TYPE_BOOLEAN)
        dimension.size = 2;
    else if (dimension.type->kind == TYPE_ENUM)
        dimension.size = dimension.type->variants.count;
    return dimension;
}

static bool is_finite_test(const Pred *leaf)
{
    if (leaf->left.kind == OPERAND_OFFSET || leaf->left.kind == OPERAND_EXPR || !leaf->left.path)
        return false;
    if (leaf->kind == PRED_COMPARE)
        return leaf->right.kind == OPERAND_LITERAL &&
               (!comparison_is_ordering(leaf->comparison) || read_attribute(leaf->left.path));
    if (leaf->kind == PRED_TRUTHY)
        return type_base(leaf->left.path->type)->kind == TYPE_BOOLEAN;
    return leaf->kind == PRED_ANY_OF || leaf->kind == PRED_NONE_OF || leaf->kind == PRED_DEFINED;
}

static bool add_leaf(Space *space, const Pred *leaf, const Path *via)
{
    if (!is_finite_test(leaf))
        return false;
    Dimension dimension = leaf_dimension(leaf, via);
    if (dimension.type ? dimension.type->kind == TYPE_BOOLEAN && !space->takes_booleans
                       : !space->takes_presence)
        return false;
    return dimension.size && add_dimension(space, dimension);
}

bool space_add(Space *space, const Pred *pred, const Path *via)
{
    if (!pred)
        return true;
    if (++space->node_count > NODE_LIMIT)
        return false;
    if (pred->kind == PRED_ALWAYS || pred->kind == PRED_NEVER)
        return true;
    if (pred->kind != PRED_ALL && pred->kind != PRED_ANY && pred->kind != PRED_NOT)
        return add_leaf(space, pred, via);
    EACH (child, pred->children)
        if (!space_add(space, *child, via))
            return false;
    return true;
}

static Dimension state_dimension(const Entity *entity)
{
    return (Dimension){.root = ROOT_ROW,
                       .index = SLOT_STATE,
                       .type = entity->slots.items[SLOT_STATE].type,
                       .size = entity->states.count};
}

bool space_add_states(Space *space, const Entity *entity)
{
    return add_dimension(space, state_dimension(entity));
}

Cases space_all(const Space *space)
{
    return space->case_count == CASE_LIMIT ? ~(Cases)0 : ((Cases)1 << space->case_count) - 1;
}

static Cases cases_with_value(const Space *space, const Dimension *dimension, uint32_t value)
{
    Cases run = ((Cases)1 << (dimension->stride - 1) << 1) - 1;
    Cases cases = 0;
    for (uint32_t start = value * dimension->stride; start < space->case_count;
         start += dimension->stride * dimension->size)
        cases |= run << start;
    return cases;
}

static bool is_listed(Values values, const Value *value)
{
    EACH (listed, values)
        if (value_equal(*listed, value))
            return true;
    return false;
}

static bool leaf_holds(const Pred *leaf, const Dimension *dimension, uint32_t index)
{
    if (!dimension->type)
        return index != 0;
    const Value *value = value_bool(index != 0);
    if (dimension->type->kind == TYPE_ENUM) {
        const Variant *variant = &dimension->type->variants.items[index];
        const Segment *attribute = read_attribute(leaf->left.path);
        value = attribute ? value_member(variant->attributes, attribute->name) : variant->value;
    }
    if (value_is_absent(value))
        return false;
    if (leaf->kind == PRED_COMPARE)
        return comparison_holds(leaf->comparison, value_compare(value, leaf->right.literal));
    if (leaf->kind == PRED_TRUTHY)
        return value->truth;
    return leaf->kind == PRED_DEFINED ||
           is_listed(leaf->values, value) == (leaf->kind == PRED_ANY_OF);
}

static Cases leaf_cases(const Space *space, const Pred *leaf, const Path *via)
{
    Dimension wanted = leaf_dimension(leaf, via);
    const Dimension *dimension = find_dimension(space, &wanted);
    Cases cases = 0;
    for (uint32_t i = 0; i < dimension->size; i++)
        if (leaf_holds(leaf, dimension, i))
            cases |= cases_with_value(space, dimension, i);
    return cases;
}

Cases space_cases(const Space *space, const Pred *pred, const Path *via)
{
    if (!pred || pred->kind == PRED_ALWAYS)
        return space_all(space);
    if (pred->kind == PRED_NEVER)
        return 0;
    if (pred->kind == PRED_NOT)
        return space_all(space) & ~space_cases(space, pred->children.items[0], via);
    if (pred->kind != PRED_ALL && pred->kind != PRED_ANY)
        return leaf_cases(space, pred, via);
    Cases cases = pred->kind == PRED_ALL ? space_all(space) : 0;
    EACH (child, pred->children) {
        Cases next = space_cases(space, *child, via);
        cases = pred->kind == PRED_ALL ? cases & next : cases | next;
    }
    return cases;
}

Cases space_state_cases(const Space *space, const Entity *entity, const bool *flags)
{
    Dimension wanted = state_dimension(entity);
    const Dimension *dimension = find_dimension(space, &wanted);
    Cases cases = 0;
    for (uint32_t i = 0; dimension && i < dimension->size; i++)
        if (flags[entity_state(entity, dimension->type->variants.items[i].name)->index])
            cases |= cases_with_value(space, dimension, i);
    return cases;
}

static const char *value_name(const Dimension *dimension, uint32_t index)
{
    if (!dimension->type)
        return index ? "present" : "absent";
    if (dimension->type->kind == TYPE_BOOLEAN)
        return index ? "true" : "false";
    return dimension->type->variants.items[index].name;
}

const char *space_describe(Arena *arena, const Space *space, Cases cases)
{
    if (!space->dimension_count)
        return "whatever the input";
    uint32_t first = (uint32_t)__builtin_ctzll(cases);
    Text text = {.arena = arena};
    for (uint32_t i = 0; i < space->dimension_count; i++) {
        const Dimension *dimension = &space->dimensions[i];
        const Path *path = dimension->path;
        const char *name = path ? path->text : "state";
        size_t length = strlen(name);
        if (path && read_attribute(path))
            length -= strlen(read_attribute(path)->name) + 1;
        text_format(&text, "%s `%.*s` is %s", i ? " and" : "when", (int)length, name,
                    value_name(dimension, first / dimension->stride % dimension->size));
    }
    return text_string(&text);
}
