#include "base/json.h"

enum { FEW_MEMBERS = 8 };

typedef struct Writer {
    Text *out;
    JsonStyle style;
    Arena scratch;
} Writer;

static void write_escape(Text *out, unsigned char byte)
{
    static const char short_forms[0x80] = {['"'] = '"',  ['\\'] = '\\', ['\b'] = 'b', ['\f'] = 'f',
                                           ['\n'] = 'n', ['\r'] = 'r',  ['\t'] = 't'};
    if (byte >= 0x80)
        text_add(out, UTF8_REPLACEMENT);
    else if (short_forms[byte])
        text_add_bytes(out, (char[]){'\\', short_forms[byte]}, 2);
    else
        text_format(out, "\\u%04x", byte);
}

void json_write_string(Text *out, const char *text, size_t length)
{
    text_add_char(out, '"');
    size_t written = 0;
    for (size_t at = 0; at < length;) {
        at += json_plain_length(text + at, length - at);
        if (at == length)
            break;
        unsigned char byte = (unsigned char)text[at];
        size_t raw = byte >= 0x80 ? utf8_width(text + at, length - at) : 0;
        if (raw) {
            at += raw;
            continue;
        }
        text_add_bytes(out, text + written, at - written);
        write_escape(out, byte);
        written = ++at;
    }
    if (written < length)
        text_add_bytes(out, text + written, length - written);
    text_add_char(out, '"');
}

void json_start_line(Text *out, unsigned depth)
{
    size_t length = 1 + 2 * (size_t)depth;
    char *line = memset(text_reserve(out, length), ' ', length);
    *line = '\n';
    out->length += length;
}

static void start_line(const Writer *writer, unsigned depth)
{
    if (writer->style != JSON_COMPACT)
        json_start_line(writer->out, depth);
}

static void write_value(Writer *writer, const Value *value, unsigned depth);

static void write_list(Writer *writer, Values items, unsigned depth)
{
    text_add_char(writer->out, '[');
    for (uint32_t i = 0; i < items.count; i++) {
        if (i)
            text_add_char(writer->out, ',');
        start_line(writer, depth + 1);
        write_value(writer, items.items[i], depth + 1);
    }
    if (items.count)
        start_line(writer, depth);
    text_add_char(writer->out, ']');
}

/* Most objects are small, and sorting those in `few` spares the writer an arena. */
static Members in_order(Writer *writer, Members members, Member few[FEW_MEMBERS])
{
    if (writer->style == JSON_AS_BUILT)
        return members;
    if (members.count > FEW_MEMBERS)
        return members_sorted(&writer->scratch, members);
    for (uint32_t i = 0; i < members.count; i++) {
        uint32_t place = i;
        for (; place && strcmp(few[place - 1].name, members.items[i].name) > 0; place--)
            few[place] = few[place - 1];
        few[place] = members.items[i];
    }
    return (Members){few, members.count, members.count};
}

static void write_object(Writer *writer, Members members, unsigned depth)
{
    ArenaMark mark = arena_mark(&writer->scratch);
    Member few[FEW_MEMBERS];
    members = in_order(writer, members, few);
    text_add_char(writer->out, '{');
    for (uint32_t i = 0; i < members.count; i++) {
        if (i)
            text_add_char(writer->out, ',');
        start_line(writer, depth + 1);
        json_write_string(writer->out, members.items[i].name, strlen(members.items[i].name));
        text_add_bytes(writer->out, ": ", writer->style == JSON_COMPACT ? 1 : 2);
        write_value(writer, members.items[i].value, depth + 1);
    }
    if (members.count)
        start_line(writer, depth);
    text_add_char(writer->out, '}');
    arena_rewind(&writer->scratch, mark);
}

/* For messages only: a suite's writer spells its references itself. */
static const Value *describe_reference(Arena *arena, const Reference *reference)
{
    static const char *const kinds[] = {
        [REFERENCE_INSTANCE] = "instance", [REFERENCE_OBSERVED] = "observed",
        [REFERENCE_FIXTURE] = "fixture",   [REFERENCE_NOW_OFFSET] = "now_offset",
        [REFERENCE_AWAITED] = "awaited",
    };
    if (reference->detail)
        return reference->detail;
    Members members = {0};
    members_add(arena, &members, "kind", value_text(arena, kinds[reference->kind]));
    if (reference->name)
        members_add(arena, &members, "name", value_text(arena, reference->name));
    if (reference->field)
        members_add(arena, &members, "field", value_text(arena, reference->field));
    if (reference->kind == REFERENCE_NOW_OFFSET)
        members_add(arena, &members, "seconds", value_integer(arena, reference->seconds));
    return value_object(arena, members);
}

static void write_value(Writer *writer, const Value *value, unsigned depth)
{
    switch (value ? (ValueKind)value->kind : VALUE_NULL) {
    case VALUE_NULL:
        text_add(writer->out, "null");
        break;
    case VALUE_BOOL:
        text_add(writer->out, value->truth ? "true" : "false");
        break;
    case VALUE_NUMBER:
        number_print(writer->out, value->number);
        break;
    case VALUE_TEXT:
        json_write_string(writer->out, value->text, value->length);
        break;
    case VALUE_LIST:
        write_list(writer, value->list, depth);
        break;
    case VALUE_OBJECT:
        write_object(writer, value->object, depth);
        break;
    case VALUE_REFERENCE:
        write_value(writer, describe_reference(&writer->scratch, value->reference), depth);
        break;
    }
}

static void write_root(Text *out, const Value *value, JsonStyle style, unsigned depth)
{
    Writer writer = {.out = out, .style = style};
    write_value(&writer, value, depth);
    arena_free(&writer.scratch);
}

void json_write(Text *out, const Value *value, JsonStyle style)
{
    write_root(out, value, style, 0);
    if (style != JSON_COMPACT)
        text_add_char(out, '\n');
}

void json_write_nested(Text *out, const Value *value, unsigned depth)
{
    write_root(out, value, JSON_CANONICAL, depth);
}

const char *json_compact(Arena *arena, const Value *value)
{
    Text out = {.arena = arena};
    json_write(&out, value, JSON_COMPACT);
    return text_string(&out);
}

void json_write_inert(Text *out, const Value *value)
{
    Arena scratch = {0};
    const char *json = json_compact(&scratch, value);
    while (*json) {
        size_t plain = strcspn(json, "<");
        text_add_bytes(out, json, plain);
        json += plain;
        if (*json) {
            text_add(out, "\\u003c");
            json++;
        }
    }
    arena_free(&scratch);
}
