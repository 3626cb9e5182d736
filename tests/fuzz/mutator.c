/* Most changes of bytes stop at the syntax, so most of ours edit a document's tree instead. */
#include "base/yaml.h"
#include "fuzz/fuzz.h"

size_t LLVMFuzzerMutate(uint8_t *bytes, size_t length, size_t room);

static const char EXTREMES[] =
    "[null, true, false, 0, 1, -1, 2, 0.5, 255, 10001, 2147483648, 4294967295, 4294967296,"
    " 9223372036854775807, -9223372036854775808, 18446744073709551615, 1e37, -1e37, 1e-255,"
    " \"\", \" \", \"a\\u0000b\", \"\\u00e9\\n\", \"now\", \"0000-01-01T00:00:00Z\","
    " \"9999-12-31T23:59:59Z\", \"Integer\", \"Decimal\", \"String\", \"Boolean\", \"Timestamp\","
    " \"Duration\", \"Bytes\", \"Json\", \"Binary64\", \"Optional<Integer>\", \"List<String>\","
    " \"Map<String, Integer>\", [], [[]], [null], {}, {\"\": {}}]";

/* A node, and the key that it or its list stands under. */
typedef LIST(Member) Nodes;

typedef struct Editor {
    Arena *arena;
    Hash random;
    Nodes donors;
    size_t countdown; /* nodes to pass, in pre-order, before the one to edit */
} Editor;

static size_t below(Editor *editor, size_t bound)
{
    hash_word(&editor->random, 1);
    return editor->random.low % bound;
}

static void gather(Arena *arena, Member node, Nodes *nodes)
{
    PUSH(arena, *nodes, node);
    if (node.value->kind == VALUE_LIST)
        EACH (item, node.value->list)
            gather(arena, (Member){node.name, *item}, nodes);
    if (node.value->kind == VALUE_OBJECT)
        EACH (member, node.value->object)
            gather(arena, *member, nodes);
}

static Member any_donor(Editor *editor)
{
    return editor->donors.items[below(editor, editor->donors.count)];
}

/* One of the same kind under the same key is likely to be valid in its place. */
static const Value *donor_like(Editor *editor, Member node)
{
    Member donor = any_donor(editor);
    for (int tries = 200; tries && (donor.name != node.name || donor.value == node.value ||
                                    donor.value->kind != node.value->kind);
         tries--)
        donor = any_donor(editor);
    return donor.value;
}

static const Value *edit_text(Editor *editor, const Value *text)
{
    size_t room = text->length + 16;
    char *bytes = memcpy(arena_alloc(editor->arena, room + 1), text->text, text->length);
    size_t length = LLVMFuzzerMutate((uint8_t *)bytes, text->length, room);
    return value_text_span(editor->arena, bytes, utf8_check(bytes, length));
}

static const Value *edit_list(Editor *editor, Member node)
{
    Values items = node.value->list;
    UNSHARE(editor->arena, items);
    const Value *donor = donor_like(editor, node);
    if (items.count && below(editor, 2)) {
        size_t gone = below(editor, items.count--);
        items.items[gone] = items.items[items.count];
    } else if (donor->kind == VALUE_LIST && donor->list.count) {
        PUSH(editor->arena, items, donor->list.items[below(editor, donor->list.count)]);
    }
    return value_list(editor->arena, items);
}

static const Value *edit_object(Editor *editor, Member node)
{
    Members members = node.value->object;
    UNSHARE(editor->arena, members);
    const Value *donor = donor_like(editor, node);
    if (members.count && below(editor, 2)) {
        size_t gone = below(editor, members.count--);
        members.items[gone] = members.items[members.count];
    } else if (donor->kind == VALUE_OBJECT && donor->object.count) {
        Member added = donor->object.items[below(editor, donor->object.count)];
        if (!value_member(node.value, added.name))
            PUSH(editor->arena, members, added);
    }
    return value_object(editor->arena, members);
}

static const Value *edit_node(Editor *editor, Member node)
{
    size_t choice = below(editor, 8);
    if (choice == 0)
        return any_donor(editor).value;
    if (choice < 4)
        return donor_like(editor, node);
    if (choice < 7 && node.value->kind == VALUE_TEXT)
        return edit_text(editor, node.value);
    if (choice < 7 && node.value->kind == VALUE_LIST)
        return edit_list(editor, node);
    if (choice < 7 && node.value->kind == VALUE_OBJECT)
        return edit_object(editor, node);
    Values extremes = json_parse(editor->arena, EXTREMES, strlen(EXTREMES), NULL)->list;
    return extremes.items[below(editor, extremes.count)];
}

static const Value *edit_below(Editor *editor, Member node)
{
    if (editor->countdown-- == 0)
        return edit_node(editor, node);
    Value *copy = CLONE(editor->arena, Value, node.value);
    if (copy->kind == VALUE_LIST) {
        UNSHARE(editor->arena, copy->list);
        EACH (item, copy->list)
            *item = edit_below(editor, (Member){node.name, *item});
    } else if (copy->kind == VALUE_OBJECT) {
        UNSHARE(editor->arena, copy->object);
        EACH (member, copy->object)
            member->value = edit_below(editor, *member);
    }
    return copy;
}

static const Value *read_part(Arena *arena, SourceText part, bool *is_json)
{
    const Value *value = json_parse(arena, part.bytes, part.length, NULL);
    *is_json = value;
    const Yaml *root = value ? NULL
                             : yaml_read_bytes(arena, "part", "part", part.bytes, part.length,
                                               &(Diags){.arena = arena});
    return root ? yaml_to_value(arena, root) : value;
}

static bool edit_part(Editor *editor, SourceText *part)
{
    bool is_json;
    Member root = {NULL, read_part(editor->arena, *part, &is_json)};
    if (!root.value)
        return false;
    uint32_t foreign = editor->donors.count;
    gather(editor->arena, root, &editor->donors);
    editor->countdown = below(editor, editor->donors.count - foreign);
    const Value *edited = edit_below(editor, root);
    Text text = {.arena = editor->arena};
    if (is_json)
        json_write(&text, edited, JSON_COMPACT);
    else if (below(editor, 2))
        yaml_write(&text, edited);
    else
        yaml_write_flow(&text, edited);
    *part = (SourceText){part->relative, text_string(&text), text.length};
    return true;
}

/* The length written to `out`, or 0. */
static size_t edit_input(Editor *editor, Parts parts, uint8_t *out, size_t room)
{
    if (!edit_part(editor, &parts.items[below(editor, parts.count)]))
        return 0;
    Text text = {.arena = editor->arena};
    EACH (part, parts) {
        text_add_bytes(&text, part->bytes, part->length);
        text_add_char(&text, PART_DIVIDER);
    }
    if (--text.length > room)
        return 0;
    memcpy(out, text.bytes, text.length);
    return text.length;
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t length, size_t room, unsigned seed)
{
    Arena arena = {0};
    Editor editor = {.arena = &arena, .random.low = seed};
    size_t edited =
        below(&editor, 5) ? edit_input(&editor, fuzz_split(&arena, bytes, length), bytes, room) : 0;
    arena_free(&arena);
    return edited ? edited : LLVMFuzzerMutate(bytes, length, room);
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *bytes, size_t length, const uint8_t *other,
                                 size_t other_length, uint8_t *out, size_t room, unsigned seed)
{
    Arena arena = {0};
    Editor editor = {.arena = &arena, .random.low = seed};
    Parts donors = fuzz_split(&arena, other, other_length);
    bool is_json;
    const Value *donor = read_part(&arena, donors.items[below(&editor, donors.count)], &is_json);
    if (donor)
        gather(&arena, (Member){NULL, donor}, &editor.donors);
    size_t edited = edit_input(&editor, fuzz_split(&arena, bytes, length), out, room);
    arena_free(&arena);
    return edited;
}
