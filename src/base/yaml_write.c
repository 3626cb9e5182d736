#include "base/yaml.h"

#include "base/json.h"

#include <strings.h>
#include <yaml.h>

typedef struct Writer {
    yaml_emitter_t emitter;
    Arena scratch;
    bool is_flow;
} Writer;

/* Events are well formed and their text is UTF-8, so only memory can fail. */
static void emit(Writer *writer, int is_initialized, yaml_event_t *event)
{
    if (!is_initialized || !yaml_emitter_emit(&writer->emitter, event))
        out_of_memory();
}

static void emit_scalar(Writer *writer, const char *text, size_t length, yaml_scalar_style_t style)
{
    yaml_event_t event;
    emit(writer,
         yaml_scalar_event_initialize(&event, NULL, NULL, (const yaml_char_t *)text, (int)length,
                                      true, true, style),
         &event);
}

/* Readers of YAML 1.1 also see Booleans in these words, and dates or numbers after a digit. */
static bool looks_like_other_kind(const char *text, size_t length)
{
    static const char *const words[] = {"y", "n", "yes", "no", "on", "off", "<<", "="};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (strcasecmp(text, words[i]) == 0)
            return true;
    return is_ascii_digit(text[strspn(text, "+-.")]) || yaml_plain_kind(text, length) != YAML_TEXT;
}

static void emit_text(Writer *writer, const char *text, size_t length)
{
    Text valid = {.arena = &writer->scratch};
    bool needs_escapes = false;
    for (const char *end = text + length; text < end;) {
        bool is_valid = utf8_width(text, (size_t)(end - text));
        uint32_t scalar = is_valid ? utf8_next(&text) : 0xfffd;
        text += !is_valid;
        needs_escapes |= scalar < ' ' || scalar == 0x85 || scalar == 0x2028 || scalar == 0x2029;
        text_add_scalar(&valid, scalar);
    }
    bool needs_quotes = needs_escapes || looks_like_other_kind(text_string(&valid), valid.length);
    emit_scalar(writer, text_string(&valid), valid.length,
                needs_quotes ? YAML_DOUBLE_QUOTED_SCALAR_STYLE : YAML_ANY_SCALAR_STYLE);
}

static void emit_value(Writer *writer, const Value *value);

static void emit_list(Writer *writer, Values items)
{
    yaml_event_t event;
    yaml_sequence_style_t style =
        writer->is_flow ? YAML_FLOW_SEQUENCE_STYLE : YAML_BLOCK_SEQUENCE_STYLE;
    emit(writer, yaml_sequence_start_event_initialize(&event, NULL, NULL, true, style), &event);
    EACH (item, items)
        emit_value(writer, *item);
    emit(writer, yaml_sequence_end_event_initialize(&event), &event);
}

static void emit_object(Writer *writer, Members members)
{
    yaml_event_t event;
    yaml_mapping_style_t style =
        writer->is_flow ? YAML_FLOW_MAPPING_STYLE : YAML_BLOCK_MAPPING_STYLE;
    emit(writer, yaml_mapping_start_event_initialize(&event, NULL, NULL, true, style), &event);
    if (!writer->is_flow)
        members = members_sorted(&writer->scratch, members);
    EACH (member, members) {
        emit_text(writer, member->name, strlen(member->name));
        emit_value(writer, member->value);
    }
    emit(writer, yaml_mapping_end_event_initialize(&event), &event);
}

static void emit_value(Writer *writer, const Value *value)
{
    ArenaMark mark = arena_mark(&writer->scratch);
    if (value && value->kind == VALUE_TEXT) {
        emit_text(writer, value->text, value->length);
    } else if (value && value->kind == VALUE_LIST) {
        emit_list(writer, value->list);
    } else if (value && value->kind == VALUE_OBJECT) {
        emit_object(writer, value->object);
    } else {
        const char *spelling = json_compact(&writer->scratch, value);
        emit_scalar(writer, spelling, strlen(spelling), YAML_ANY_SCALAR_STYLE);
    }
    arena_rewind(&writer->scratch, mark);
}

static int add_output(void *out, unsigned char *bytes, size_t length)
{
    text_add_bytes(out, bytes, length);
    return true;
}

static void write_document(Text *out, const Value *value, bool is_flow)
{
    Writer writer = {.is_flow = is_flow};
    if (!yaml_emitter_initialize(&writer.emitter))
        out_of_memory();
    yaml_emitter_set_output(&writer.emitter, add_output, out);
    yaml_emitter_set_unicode(&writer.emitter, true);
    yaml_emitter_set_width(&writer.emitter, -1);
    yaml_event_t event;
    emit(&writer, yaml_stream_start_event_initialize(&event, YAML_UTF8_ENCODING), &event);
    emit(&writer, yaml_document_start_event_initialize(&event, NULL, NULL, NULL, true), &event);
    emit_value(&writer, value);
    emit(&writer, yaml_document_end_event_initialize(&event, true), &event);
    emit(&writer, yaml_stream_end_event_initialize(&event), &event);
    yaml_emitter_delete(&writer.emitter);
    arena_free(&writer.scratch);
}

void yaml_write(Text *out, const Value *value)
{
    write_document(out, value, false);
}

/* Written inside brackets that are then dropped, so that a scalar is safe inside others too. */
void yaml_write_flow(Text *out, const Value *value)
{
    Arena scratch = {0};
    Text wrapped = {.arena = &scratch};
    write_document(&wrapped, value_list(&scratch, (Values){&value, 1, 1}), true);
    text_add_bytes(out, text_string(&wrapped) + strlen("["), wrapped.length - strlen("[]\n"));
    arena_free(&scratch);
}
