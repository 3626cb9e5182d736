/* An act's `at`, `mark` and `elapsed`. The instants only order the file: none is ever sent. */
#include "base/instant.h"
#include "suite/author.h"

enum { DATE_LENGTH = sizeof "2027-03-01" - 1 };

static const Mark *find_mark(const Author *author, Name name)
{
    EACH (mark, author->marks)
        if (mark->name == name)
            return mark;
    return NULL;
}

static const Mark *read_since(Author *author, const Yaml *node)
{
    Name name = author_name(author, node);
    const Mark *found = name ? find_mark(author, name) : NULL;
    if (found || !name)
        return found;
    Names names = {0};
    EACH (mark, author->marks)
        PUSH(author->arena, names, mark->name);
    author_undeclared(author, node, AUTHOR_UNMARKED, "mark", "the timeline so far", names);
    return NULL;
}

/* 0 after an error. */
static int64_t read_window(Author *author, const Yaml *node, const Mark *since, bool is_upper_bound)
{
    Number number;
    int64_t seconds;
    if (!author_name(author, node))
        return 0;
    if (!duration_parse(node->text, node->length, &number) || !number_to_int64(number, &seconds) ||
        seconds < 0 || seconds > UINT32_MAX) {
        author_error(author, node, AUTHOR_UNREADABLE,
                     "`%s` must be a duration in whole seconds, such as PT20S", node->text);
        return 0;
    }
    int64_t written = author->at - since->at;
    if (!seconds)
        author_error(author, node, AUTHOR_ZERO_WINDOW, "a window of no time claims nothing");
    else if (is_upper_bound ? written > seconds : written < seconds)
        author_error(author, node, AUTHOR_WINDOW_CONTRADICTS,
                     "`at` puts this act %lld s after `%s`, which contradicts the window",
                     (long long)written, since->name);
    return seconds;
}

static void add_quiet(Author *author, const Yaml *node, const Mark *since)
{
    if (!AUTHOR_MAP(author, node, 1, "for", "events"))
        return;
    int64_t seconds = read_window(author, yaml_get(node, "for"), since, false);
    Nodes events = author_list(author, node, "events");
    if (!events.count)
        author_error(author, node, AUTHOR_QUIET_ABOUT_NOTHING, "`quiet` needs `events` to watch");
    EACH (name, events) {
        const Event *event = author_declaration(author, *name, DECLARATION_EVENT);
        if (event)
            PUSH(author->arena, author->steps,
                 (Step){.kind = STEP_EXPECT_QUIET,
                        .subject = event->name,
                        .qualifier = since->name,
                        .number = seconds});
    }
}

static void add_window(Author *author, const Yaml *node)
{
    if (!AUTHOR_MAP(author, node, 1, "since", "not_before", "within", "quiet"))
        return;
    const Mark *since = read_since(author, yaml_get(node, "since"));
    const Yaml *not_before = author_get(author, node, "not_before", 1);
    const Yaml *within = author_get(author, node, "within", 1);
    const Yaml *quiet = author_get(author, node, "quiet", 1);
    if ((not_before != NULL) + (within != NULL) + (quiet != NULL) != 1)
        author_error(author, node, AUTHOR_NOT_ONE_BOUND,
                     "a window has exactly one of `not_before`, `within` and `quiet`");
    else if (since && quiet)
        add_quiet(author, quiet, since);
    else if (since)
        PUSH(author->arena, author->steps,
             (Step){.kind = within ? STEP_EXPECT_WITHIN : STEP_EXPECT_NOT_BEFORE,
                    .qualifier = since->name,
                    .number = read_window(author, within ? within : not_before, since, within)});
}

/* YAML libraries write a timestamp back with a space for its `T`, and with an offset. */
static bool read_at(Arena *arena, const Yaml *node, int64_t *at)
{
    char *text = arena_substring(arena, node->text, node->length);
    if (node->length > DATE_LENGTH && text[DATE_LENGTH] == ' ')
        text[DATE_LENGTH] = 'T';
    Number instant;
    return instant_parse(text, node->length, &instant) && number_to_int64(instant, at);
}

void author_time(Author *author, const Yaml *act)
{
    const Yaml *node = yaml_get(act, "at");
    int64_t at;
    if (!author_name(author, node))
        return;
    if (!read_at(author->arena, node, &at)) {
        author_error(author, node, AUTHOR_UNREADABLE,
                     "`at` must be an instant written like 2027-03-01T10:00:00Z");
        return;
    }
    if (at <= author->at)
        author_error(author, node, AUTHOR_NOT_RISING, "each act must be later than the one before");
    author->at = at;
    Nodes windows = author_list(author, act, "elapsed");
    EACH (window, windows)
        add_window(author, *window);
}

void author_mark(Author *author, const Yaml *act)
{
    const Yaml *node = author_get(author, act, "mark", 1);
    Name name = author_local_name(author, node);
    if (!name)
        return;
    if (find_mark(author, name))
        author_error(author, node, AUTHOR_REPEATED_MARK, "`%s` is marked twice", name);
    PUSH(author->arena, author->marks, (Mark){name, author->at > INT64_MIN ? author->at : 0});
    PUSH(author->arena, author->steps, (Step){.kind = STEP_MARK_INSTANT, .qualifier = name});
}
