/* Replays a scenario's literals, and stops for good at the first step that they do not decide. */
#include "suite/author.h"

static Interp interp_of(const Author *author)
{
    return (Interp){author->arena, author->model, CHOICES_TRACKED};
}

void author_replay_setup(Author *author, const Entity *entity, const Step *step)
{
    Interp interp = interp_of(author);
    author->knows_world = author->knows_world && step->extra->is_plain && step->values->is_plain &&
                          !interp_establish(&interp, &author->world, entity, step->extra,
                                            step->values, entity_state(entity, step->qualifier));
}

void author_replay_act(Author *author, const Act *act)
{
    author->knows_world = author->knows_world && act->decides_by_input && act->input->is_plain;
    if (!author->knows_world)
        return;
    Interp interp = interp_of(author);
    bool is_forced = act->outcome && act->outcome->selector == SELECTOR_EXTERNAL;
    Request request = {
        .command = act->command, .input = act->input, .forced = is_forced ? act->outcome : NULL};
    Answer answer;
    interp_execute(&interp, author->world, &request, &answer);
    if (answer.met_a_tie) {
        author_error(author, yaml_get(act->node, "command"), AUTHOR_TIED_HEAD,
                     "%s reads the first of rows that tie, and `ties: unordered` leaves open which",
                     act->command->name);
        diag_hint(author->diags, "give those rows different values in a key of its `order_by`");
    }
    author->world = answer.world;
    author->knows_world = answer.kind == ANSWER_OUTCOME && !answer.broken_invariant &&
                          (!act->outcome || act->outcome == answer.outcome);
}
