#include "support/shop.h"

#include "support/spec.h"

static const char *or_else(const char *text, const char *otherwise)
{
    return text ? text : otherwise;
}

#define STUCK "{name: stuck, wrong_state: true, error: s.d.B},"

const Spec *shop_spec(Arena *arena, Shop shop)
{
    static const char fields[] = "{name: size, type: Integer}, {name: rank, type: Integer},"
                                 " {name: tag, type: Optional<String>}, {name: note, type: String}";
    const char *view =
        arena_format(arena, SHOP_VIEW("%s, {name: state, type: s.d.Item.State}", ""), fields);
    return spec_from_text(
        arena,
        arena_format(
            arena,
            "format: ess/37\nsystem: s\ndomain: s.d\n"
            "types: [{name: s.d.Id, kind: newtype, of: Uuid}]\n"
            "errors: [{name: s.d.A}, {name: s.d.B}]\n"
            "events: [{name: s.d.Changed, fields: [{name: id, type: s.d.Id}]}]\n"
            "entities: [{name: s.d.Item, identity: {name: id, type: s.d.Id}, fields: [%s], %s"
            " lifecycle: {initial: New, states: [New, Live, Done], terminal: [Done], transitions:"
            " [{name: start, from: [New], to: Live}, {name: end, from: [Live], to: Done}]}}]\n"
            "commands: [%s %s {name: s.d.Make, input: [%s], outcomes: [%s {name: made,"
            " creates: s.d.Item, instance: id, sets: {%s}, emits: [s.d.Changed],"
            " payload: {s.d.Changed: {id: {generated: true}}}}]}]\n"
            "views: [%s]\nactors: [%s]\n",
            fields, or_else(shop.entity, ""), or_else(shop.commands, ""),
            SHOP_COMMAND("Start", "", STUCK, "moves: s.d.Item.start")
                SHOP_COMMAND("End", "", STUCK, "moves: s.d.Item.end"),
            fields, or_else(shop.refusals, ""),
            or_else(shop.sets,
                    "size: input.size, rank: input.rank, tag: input.tag, note: input.note"),
            or_else(shop.views, view), or_else(shop.actors, "")));
}
