#include "solve/automaton.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define MOST_VERTICES 4096
#define LONGEST_PATTERN 4096
#define UUID_DIGITS "0123456789abcdefABCDEF-"

/* How far one rule has got. `matched` counts bytes of the other text, from `offset` on. */
typedef struct Progress {
    uint16_t matched;
    uint16_t offset;
    bool is_settled; /* nothing that follows can change `holds` */
    bool holds;
    bool has_begun; /* with trimming: past the leading blanks */
    bool held;      /* the answer if the text ends here */
} Progress;

typedef LIST(Letter) Letters;

typedef struct Builder {
    Engine *engine;
    const Wanted *wanted;
    uint32_t width; /* one Progress per rule, and one for the form */
    LIST(const Progress *) states;
    Map seen;
    Automaton automaton;
} Builder;

static Progress settled(bool holds)
{
    return (Progress){.is_settled = true, .holds = holds};
}

static Slice other_of(const TextRule *rule)
{
    return rule->is_pattern ? subject_as_checked(rule->check, rule->other) : rule->other;
}

static bool same_bytes(TextCheck check, const char *left, const char *right, size_t length)
{
    for (size_t i = 0; i < length; i++)
        if (byte_as_checked(check, left[i]) != byte_as_checked(check, right[i]))
            return false;
    return true;
}

/* Walks along the other text from its start. */
static Progress step_along(const TextRule *rule, Progress at, unsigned char byte)
{
    Slice other = other_of(rule);
    TextRelation relation = rule->check.relation;
    int order = at.matched == other.length
                    ? 1
                    : byte - byte_as_checked(rule->check, other.bytes[at.matched]);
    if (order)
        return settled(relation == TEXTS_LESS && (order > 0) == rule->is_pattern);
    bool is_whole = ++at.matched == other.length;
    if (relation == TEXTS_START && !rule->is_pattern && is_whole)
        return settled(true);
    if (relation == TEXTS_EQUAL)
        at.holds = is_whole;
    else
        at.holds = relation == TEXTS_LESS ? !rule->is_pattern && !is_whole : rule->is_pattern;
    return at;
}

/* Tracks the longest start of the pattern that the text ends with. */
static Progress step_searching(const TextRule *rule, Progress at, unsigned char byte)
{
    Slice pattern = rule->other;
    size_t next = at.matched < pattern.length ? at.matched + 1U : pattern.length;
    while (next && !(byte_as_checked(rule->check, pattern.bytes[next - 1]) == byte &&
                     same_bytes(rule->check, pattern.bytes, pattern.bytes + at.matched + 1 - next,
                                next - 1)))
        next--;
    if (next == pattern.length && rule->check.relation == TEXTS_CONTAIN)
        return settled(true);
    return (Progress){.matched = (uint16_t)next, .holds = next == pattern.length};
}

/* Tracks the first place where the text occurs in the subject. */
static Progress step_within(const TextRule *rule, Progress at, unsigned char byte)
{
    Slice subject = other_of(rule);
    size_t length = at.matched + 1U;
    for (size_t offset = at.offset; offset + length <= subject.length; offset++) {
        const char *start = subject.bytes + offset;
        if (byte_as_checked(rule->check, start[at.matched]) == byte &&
            same_bytes(rule->check, start, subject.bytes + at.offset, at.matched))
            return (Progress){.matched = (uint16_t)length,
                              .offset = (uint16_t)offset,
                              .holds = check_holds(rule->check, subject, (Slice){start, length})};
    }
    return settled(false);
}

static Progress step_core(const TextRule *rule, Progress at, unsigned char byte)
{
    if (at.is_settled)
        return at;
    if (rule->check.relation != TEXTS_END && rule->check.relation != TEXTS_CONTAIN)
        return step_along(rule, at, byte);
    return rule->is_pattern ? step_within(rule, at, byte) : step_searching(rule, at, byte);
}

static Progress step_rule(const TextRule *rule, Progress at, char byte)
{
    bool trims = rule->check.trims && !rule->is_pattern;
    bool is_trimmable = trims && is_ascii_blank((char)byte);
    if (is_trimmable && !at.has_begun)
        return at;
    Progress next = step_core(rule, at, byte_as_checked(rule->check, byte));
    next.has_begun = trims;
    next.held = is_trimmable ? at.held : next.holds;
    return next;
}

static Progress start_rule(const TextRule *rule)
{
    bool holds = rule_holds(rule, (Slice){"", 0}) != rule->negated;
    TextRelation relation = rule->check.relation;
    bool is_part = relation != TEXTS_EQUAL && relation != TEXTS_LESS;
    return (Progress){
        .is_settled = is_part && !rule->is_pattern && holds, .holds = holds, .held = holds};
}

static bool step_form(const Wanted *wanted, Progress *at, Letter letter)
{
    if (wanted->form != TYPE_UUID)
        return true;
    unsigned place = at->matched++;
    at->held = at->matched == 36;
    if (place == 8 || place == 13 || place == 18 || place == 23)
        return letter.bytes[0] == '-';
    return place < 36 && isxdigit((unsigned char)letter.bytes[0]);
}

/* False if no text that goes on this way can be accepted. */
static bool step(const Wanted *wanted, Progress *state, Letter letter)
{
    if (!step_form(wanted, &state[wanted->rules.count], letter))
        return false;
    EACH (rule, wanted->rules) {
        for (unsigned i = 0; i < letter.width; i++)
            *state = step_rule(rule, *state, letter.bytes[i]);
        if (state->is_settled && state->holds == rule->negated && state->held == rule->negated)
            return false;
        state++;
    }
    return true;
}

static uint32_t vertex_of(Builder *builder, const Progress *state)
{
    Arena *arena = builder->engine->spare;
    Hash key = {0};
    hash_bytes(&key, state, builder->width * sizeof *state);
    const uint32_t *known = map_get_hash(&builder->seen, key);
    if (known)
        return *known;
    uint32_t index = builder->automaton.count;
    map_put_hash(arena, &builder->seen, key, CLONE(arena, uint32_t, &index));
    PUSH(arena, builder->states, arena_copy(arena, state, builder->width * sizeof *state));
    Vertex vertex = {.accepts = state[builder->width - 1].held};
    for (uint32_t i = 0; i + 1 < builder->width; i++)
        vertex.accepts &= state[i].held != builder->wanted->rules.items[i].negated;
    PUSH(arena, builder->automaton, vertex);
    return index;
}

static int readability(uint32_t scalar)
{
    if (scalar >= 0x80)
        return scalar == 0xE9 || scalar == 0x20AC || scalar == 0x1F600 ? 5 : 6;
    if (isalnum((int)scalar))
        return islower((int)scalar) ? 0 : 1 + !isdigit((int)scalar);
    if (isprint((int)scalar))
        return 3 + (scalar == ' ');
    return scalar ? 7 : 8;
}

static int compare_scalars(const void *left, const void *right, void *context)
{
    (void)context;
    uint32_t one = *(const uint32_t *)left, other = *(const uint32_t *)right;
    int order = readability(one) - readability(other);
    return order ? order : (one > other) - (one < other);
}

static void add_with_neighbours(Arena *arena, Indexes *scalars, uint32_t scalar)
{
    for (uint32_t near = scalar ? scalar - 1 : 0; near <= scalar + 1; near++)
        if (near <= 0x10FFFF && (near < 0xD800 || near > 0xDFFF))
            PUSH(arena, *scalars, near);
}

/* No rule tells apart the characters between two of these: those that the rules name, the blanks,
 * the ends of each UTF-8 width, and their neighbours. The rest are here to be readable. */
static Indexes representatives(Arena *arena, const Wanted *wanted)
{
    static const uint32_t landmarks[] = {0,      '\n',   '\f',    ' ',      '1',    'b',
                                         'A',    0x7F,   0xE9,    0x7FF,    0x20AC, 0xD800,
                                         0xDFFF, 0xFFFF, 0x1F600, 0x10FFFF, '\t',   '\r'};
    Indexes scalars = {0};
    for (size_t i = 0; i < COUNT_OF(landmarks); i++)
        add_with_neighbours(arena, &scalars, landmarks[i]);
    EACH (rule, wanted->rules) {
        for (const char *cursor = rule->other.bytes;
             cursor < rule->other.bytes + rule->other.length;) {
            uint32_t scalar = utf8_next(&cursor);
            add_with_neighbours(arena, &scalars, scalar);
            if (rule->check.folds_case && scalar < 0x80 && isalpha((int)scalar))
                add_with_neighbours(arena, &scalars, scalar ^ 0x20);
        }
    }
    return scalars;
}

static Letters letters_of(Arena *arena, const Wanted *wanted)
{
    const char *alphabet = wanted->alphabet;
    if (!alphabet && wanted->form == TYPE_UUID)
        alphabet = UUID_DIGITS;
    Indexes scalars = alphabet ? (Indexes){0} : representatives(arena, wanted);
    while (alphabet && *alphabet)
        PUSH(arena, scalars, utf8_next(&alphabet));
    SORT(scalars, compare_scalars, NULL);
    Letters letters = {0};
    Text spelling = {.arena = arena};
    EACH (scalar, scalars) {
        if (scalar > scalars.items && *scalar == scalar[-1])
            continue;
        spelling.length = 0;
        text_add_scalar(&spelling, *scalar);
        Letter letter = {.width = (uint8_t)spelling.length};
        memcpy(letter.bytes, spelling.bytes, spelling.length);
        PUSH(arena, letters, letter);
    }
    return letters;
}

static void add_arc(Arena *arena, Vertex *vertex, Arc arc)
{
    EACH (known, vertex->arcs)
        if (known->target == arc.target && known->letter.width == arc.letter.width)
            return;
    PUSH(arena, vertex->arcs, arc);
}

bool automaton_build(Engine *engine, const Wanted *wanted, Automaton *automaton)
{
    Builder builder = {.engine = engine, .wanted = wanted, .width = wanted->rules.count + 1};
    Progress *state = NEW_ARRAY(engine->spare, Progress, builder.width);
    for (uint32_t i = 0; i < wanted->rules.count; i++) {
        if (wanted->rules.items[i].other.length > LONGEST_PATTERN)
            return false;
        state[i] = start_rule(&wanted->rules.items[i]);
    }
    state[wanted->rules.count].held = wanted->form != TYPE_UUID;
    vertex_of(&builder, state);
    Letters letters = letters_of(engine->spare, wanted);
    for (uint32_t index = 0; index < builder.automaton.count; index++) {
        engine->work -= (int64_t)letters.count * builder.width;
        if (builder.automaton.count > MOST_VERTICES || engine->work < 0)
            return false;
        EACH (letter, letters) {
            memcpy(state, builder.states.items[index], builder.width * sizeof *state);
            if (!step(wanted, state, *letter))
                continue;
            Arc arc = {vertex_of(&builder, state), *letter};
            add_arc(engine->spare, &builder.automaton.items[index], arc);
        }
    }
    *automaton = builder.automaton;
    return true;
}
