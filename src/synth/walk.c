#include "synth/walk.h"

enum { PLACE_LIMIT = 4096, RUN_LIMIT = 256, TRIAL_LIMIT = 4, INPUT_CHOICE_LIMIT = 8 };

typedef LIST(Request) Requests;

/* A row as some requests leave it. */
typedef struct Place {
    World world;
    const Row *row;
    const Request *request; /* the last of them */
    const struct Place *earlier;
} Place;

typedef struct Walk {
    Script start;
    const Goal *goal;
    Interp interp;
    Requests requests; /* the clockwork's is the first */
    LIST(const Place *) places;
    Map seen;
    unsigned trials;
} Walk;

/* Counts through the flags and variants; any other input has its sample. NULL past the last. */
static const Value *input_choice(Work *work, const Command *command, const Row *row,
                                 uint32_t choice)
{
    Members members = {0};
    EACH (input, command->input) {
        Values values = finite_values(work->arena, input->type);
        const Value *value = input == command->subject_input ? row->slots[SLOT_IDENTITY]
                             : values.count                  ? values.items[choice % values.count]
                                                             : work_sample(work, input, 0);
        if (!value || input->fixture)
            return NULL;
        choice /= values.count && input != command->subject_input ? values.count : 1;
        PUSH(work->arena, members, (Member){input->name, value});
    }
    return choice ? NULL : value_object(work->arena, members);
}

static void add_requests(Walk *walk, const Command *command, const Row *row)
{
    Work *work = walk->start.work;
    Sender sender = route_sender(work, command);
    EACH (request, walk->requests)
        if (request->command == command)
            return;
    if (sender.is_system || sender.is_withheld || !command->subject_input)
        return;
    const Value *input = NULL;
    for (uint32_t i = 0; i < INPUT_CHOICE_LIMIT && (input = input_choice(work, command, row, i));
         i++)
        PUSH(work->scratch, walk->requests,
             (Request){.command = command,
                       .actor = sender.actor,
                       .caller = script_caller(&walk->start, sender.actor),
                       .input = input,
                       .is_well_typed = true});
}

static Answer answer_at(const Walk *walk, const Place *place, const Request *request)
{
    Request timed = *request;
    timed.now = walk->start.work->catalog->now;
    Answer answer;
    interp_execute(&walk->interp, place->world, &timed, &answer);
    return answer;
}

static const Place *add_place(Walk *walk, Place place)
{
    Arena *arena = walk->interp.arena;
    Hash key = {0};
    EACH (slot, place.row->entity->slots)
        value_hash(&key,
                   place.row->slots[slot->index] ? place.row->slots[slot->index] : value_null());
    if (walk->places.count == PLACE_LIMIT || map_get_hash(&walk->seen, key))
        return NULL;
    const Place *kept = CLONE(arena, Place, &place);
    map_put_hash(arena, &walk->seen, key, kept);
    PUSH(arena, walk->places, kept);
    return kept;
}

/* NULL if the request leads nowhere new. */
static const Place *step(Walk *walk, const Place *place, const Request *request,
                         const Answer *answer)
{
    if (answer->kind != ANSWER_OUTCOME || answer->broken_invariant || !answer->subject_after ||
        answer->subject_after == place->row)
        return NULL;
    return add_place(walk, (Place){answer->world, answer->subject_after, request, place});
}

static bool looks_right(const Walk *walk, const Place *place, const Answer *clockwork)
{
    const Goal *goal = walk->goal;
    if (goal->state && place->row->state != goal->state)
        return false;
    if (goal->command == walk->requests.items->command)
        return clockwork->outcome == goal->outcome;
    const Pred *held = model_guard(walk->interp.model, goal->guide)->subject;
    Arena *arena = walk->interp.arena;
    Env env = {.arena = arena,
               .row = place->row,
               .subject = place->row,
               .input = value_object(arena, (Members){0})};
    return !held || eval_pred(&env, held) != TRUTH_FALSE;
}

static bool retrace(Script *script, const Place *place)
{
    if (!place->earlier)
        return true;
    const Sent *sent = retrace(script, place->earlier)
                           ? script_send(script, place->request, (Forcing){0}, false)
                           : NULL;
    if (!sent || sent->answer.kind != ANSWER_OUTCOME || sent->answer.broken_invariant)
        return false;
    script_confirm(script);
    return true;
}

static bool try_place(Walk *walk, const Place *place, Reached *reached)
{
    Script script = walk->start;
    Goal goal = *walk->goal;
    walk->trials++;
    if (!retrace(&script, place))
        return false;
    goal.row = store_find_birth(script.world.store, place->row->entity, place->row->birth);
    goal.is_speculative = true;
    return goal.row && goal_reach(&script, &goal, reached);
}

static bool run_clockwork(Walk *walk, const Place *place, Reached *reached)
{
    for (unsigned run = 0; place && run < RUN_LIMIT && walk->trials < TRIAL_LIMIT; run++) {
        Answer answer = answer_at(walk, place, walk->requests.items);
        if (looks_right(walk, place, &answer) && try_place(walk, place, reached))
            return true;
        place = step(walk, place, walk->requests.items, &answer);
    }
    return false;
}

/* Places are visited by how few other requests interrupt the clockwork. */
static bool explore(Walk *walk, const Row *row, Reached *reached)
{
    if (run_clockwork(walk, add_place(walk, (Place){walk->start.world, row, NULL, NULL}), reached))
        return true;
    for (uint32_t i = 0;
         i < walk->places.count && walk->places.count < PLACE_LIMIT && walk->trials < TRIAL_LIMIT;
         i++)
        for (uint32_t other = 1; other < walk->requests.count; other++) {
            const Place *place = walk->places.items[i];
            const Request *request = &walk->requests.items[other];
            Answer answer = answer_at(walk, place, request);
            if (run_clockwork(walk, step(walk, place, request, &answer), reached))
                return true;
        }
    return false;
}

bool walk_reach(const Script *script, const Goal *goal, Reached *reached)
{
    Work *work = script->work;
    const Entity *entity = goal->guide ? goal->command->subject_entity : NULL;
    const EntityEntry *entry = entity ? &work->catalog->entities[entity->index] : NULL;
    Reached made;
    if (!entry || !entry->clockwork || goal->subject != SUBJECT_ARRANGED || goal->row ||
        goal->condition ||
        !goal_reach(script, &(Goal){.others = entity, .other_count = 1, .wants_fresh_rows = true},
                    &made))
        return false;
    const Row *row = made.others.items[0];
    Walk walk = {.start = made.after,
                 .goal = goal,
                 .interp = {work->solving, &work->model, CHOICES_TRACKED}};
    add_requests(&walk, entry->clockwork, row);
    if (walk.requests.count == 0)
        return false;
    EACH (outcome, entry->addressers)
        add_requests(&walk, (*outcome)->command, row);
    ArenaMark mark = arena_mark(work->solving);
    bool is_reached = explore(&walk, row, &made);
    arena_rewind(work->solving, mark);
    if (is_reached)
        *reached = made;
    return is_reached;
}
