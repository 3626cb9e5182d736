#include "support/play.h"

#include <stdio.h>
#include <string.h>

#include "base/json.h"
#include "base/yaml.h"

Play *play_open(Arena *arena, const char *yaml, Choices choices)
{
    Play *play = NEW(arena, Play);
    play->model.spec = spec_from_text(arena, yaml);
    play->interp = (Interp){arena, &play->model, choices};
    return play;
}

Name play_name(const char *name)
{
    char full[128];
    assert_in_range(snprintf(full, sizeof full, "t.d.%s", name), 0, sizeof full - 1);
    return name_intern(full);
}

const Value *play_value(Arena *arena, const char *yaml)
{
    if (!yaml)
        return NULL;
    Diags diags = {.arena = arena};
    const Yaml *node = yaml_read_bytes(arena, "value", "value", yaml, strlen(yaml), &diags);
    assert_non_null(node);
    return yaml_to_value(arena, node);
}

const Outcome *play_outcome(const Play *play, const char *command, const char *outcome)
{
    const Outcome *found =
        command_outcome(spec_command(play->model.spec, play_name(command)), outcome);
    assert_non_null(found);
    return found;
}

const char *play_force(Play *play, const char *command, const char *outcome, const char *input)
{
    static const char *const kinds[] = {
        [ANSWER_UNDECLARED] = "UNDECLARED",
        [ANSWER_NOT_GRANTED] = "NOT GRANTED",
        [ANSWER_UNDETERMINED] = "UNDETERMINED",
        [ANSWER_BAD_REQUEST] = "BAD REQUEST",
    };
    Request request = play->next;
    request.command = spec_command(play->model.spec, play_name(command));
    assert_non_null(request.command);
    request.input = play_value(play->interp.arena, input);
    request.forced = outcome ? play_outcome(play, command, outcome) : NULL;
    Answer *answer = &play->answer;
    interp_execute(&play->interp, play->world, &request, answer);
    play->dispatch = (Dispatch){.forcings = play->dispatch.forcings};
    play->world = interp_dispatch(&play->interp, answer->world, answer->events, &play->dispatch);
    return answer->outcome ? answer->outcome->name : kinds[answer->kind];
}

const char *play_send(Play *play, const char *command, const char *input)
{
    return play_force(play, command, NULL, input);
}

void play_establish(Play *play, const char *name, const char *identity, const char *state,
                    const char *fields)
{
    Arena *arena = play->interp.arena;
    const Entity *entity = spec_entity(play->model.spec, play_name(name));
    const char *reason =
        interp_establish(&play->interp, &play->world, entity, play_value(arena, identity),
                         play_value(arena, fields), entity_state(entity, state));
    assert_string_equal(reason ? reason : "", "");
}

const Value *play_row(const Play *play, const char *entity, const char *identity)
{
    Arena *arena = play->interp.arena;
    const Row *row = store_find(play->world.store, spec_entity(play->model.spec, play_name(entity)),
                                play_value(arena, identity));
    return row ? row_object(arena, row) : NULL;
}

const Value *play_query(const Play *play, const char *view, const char *params)
{
    Arena *arena = play->interp.arena;
    ViewAnswer answer;
    interp_query(&play->interp, play->world, spec_view(play->model.spec, play_name(view)),
                 play_value(arena, params), play->next.now, NULL, &answer);
    Values rows = {0};
    EACH (row, answer.rows)
        PUSH(arena, rows, row->value);
    return answer.is_determined ? value_list(arena, rows) : NULL;
}

void play_assert_value(const Value *value, const char *yaml, const char *file, int line)
{
    Arena arena = {0};
    bool is_equal = value && value_equal(value, play_value(&arena, yaml));
    if (!is_equal)
        print_error("expected %s\n   found %s\n", yaml,
                    value ? json_compact(&arena, value) : "nothing");
    arena_free(&arena);
    if (!is_equal)
        _fail(file, line);
}
