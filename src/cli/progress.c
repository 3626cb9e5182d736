#include "cli/progress.h"

#include "base/clock.h"
#include "base/text.h"
#include "cli/cli.h"

#include <stdlib.h>
#include <unistd.h>

enum { QUIET_MS = 1500, BAR_EVERY_MS = 100, LINE_EVERY_MS = 10000, BAR_WIDTH = 24 };

#define ERASE_LINE "\r\033[K"

typedef struct Meter {
    bool is_terminal;
    int64_t began;       /* the command */
    int64_t stage_began; /* the items being counted */
    int64_t next_due;
    bool is_announced;
} Meter;

static void add_estimate(Text *text, int64_t elapsed_ms, size_t done, size_t total)
{
    if (!done)
        return;
    uint64_t seconds = (uint64_t)elapsed_ms * (total - done) / done / 1000 + 1;
    if (seconds < 120)
        text_format(text, ", about %u s left", (unsigned)seconds);
    else
        text_format(text, ", about %u min left", (unsigned)((seconds + 30) / 60));
}

static void add_reading(Text *text, Meter *meter, const char *noun, size_t done, size_t total)
{
    int64_t now = clock_ms();
    if (now < meter->next_due)
        return;
    meter->next_due = now + (meter->is_terminal ? BAR_EVERY_MS : LINE_EVERY_MS);
    if (!meter->is_announced) {
        meter->is_announced = true;
        text_format(text, "specmut: working through %zu %s\n", total, noun);
        if (!meter->is_terminal)
            return;
    }
    if (meter->is_terminal) {
        text_add(text, ERASE_LINE "[");
        for (size_t cell = 0; cell < BAR_WIDTH; cell++)
            text_add_char(text, cell < done * BAR_WIDTH / total ? '#' : '-');
        text_add(text, "] ");
    } else {
        text_add(text, "specmut: ");
    }
    text_format(text, "%zu of %zu %s", done, total, noun);
    add_estimate(text, now - meter->stage_began, done, total);
    if (!meter->is_terminal)
        text_add_char(text, '\n');
}

static void report(void *context, const char *noun, size_t done, size_t total)
{
    Meter *meter = context;
    if (!done) {
        meter->stage_began = clock_ms();
        meter->next_due = meter->began + QUIET_MS;
        meter->is_announced = false;
    }
    Arena arena = {0};
    Text text = {.arena = &arena};
    if (done < total)
        add_reading(&text, meter, noun, done, total);
    else if (meter->is_announced && meter->is_terminal)
        text_add(&text, ERASE_LINE);
    cli_note_text(&text);
    arena_free(&arena);
}

Progress progress_on_stderr(Arena *arena)
{
    Meter *meter = NEW(arena, Meter);
    meter->is_terminal = isatty(STDERR_FILENO) && !string_equal(getenv("TERM"), "dumb");
    meter->began = clock_ms();
    return (Progress){report, meter};
}
