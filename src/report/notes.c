#include "report/notes.h"

#include "report/wording.h"

typedef struct Notebook {
    Arena *arena;
    Notes notes;
} Notebook;

static void note_text(Notebook *book, const char *label, const char *text)
{
    if (text && *text)
        PUSH(book->arena, book->notes, (Note){label, .text = text});
}

static void note_items(Notebook *book, const char *label, Strings items)
{
    if (items.count)
        PUSH(book->arena, book->notes, (Note){label, .items = items});
}

static void note_refusals(Notebook *book, const char *label, Refusals refusals)
{
    Strings items = {0};
    EACH (refusal, refusals) {
        Text item = {.arena = book->arena};
        wording_refusal(&item, refusal);
        if (refusal->reason)
            text_format(&item, ": %s", refusal->reason);
        PUSH(book->arena, items, text_string(&item));
    }
    note_items(book, label, items);
}

static void note_failing_step(Notebook *book, const FailingStep *step)
{
    if (!step->scenario)
        return;
    note_text(book, "failing step",
              arena_format(book->arena, "%s, step %u%s%s", step->scenario, step->step,
                           step->message ? ": " : "", step->message ? step->message : ""));
    note_text(book, "expected", step->expected);
    note_text(book, "actual", step->actual);
}

static void note_proof(Notebook *book, const Proof *proof)
{
    if (!proof->kind)
        return;
    Text text = {.arena = book->arena};
    text_format(&text, "%s: ", proof->kind);
    wording_proof(&text, proof);
    note_text(book, "proof", text_string(&text));
}

static void note_trace(Notebook *book, const Trace *trace)
{
    if (!trace->requests.count)
        return;
    PUSH(book->arena, book->notes, (Note){"trace", .items = trace->requests, .is_sequence = true});
    note_text(book, "the original", trace->original);
    note_text(book, "the mutant", trace->mutant);
}

static void note_excuses(Notebook *book, Acceptance accepted, bool is_allowed, const char *name)
{
    if (accepted.kind)
        note_text(book, "accepted",
                  arena_format(book->arena, "%s: %s", accepted.kind, accepted.reason));
    if (is_allowed)
        note_text(book, "allowed", arena_format(book->arena, "by `--allow %s`", name));
}

Notes notes_of_mutant(Arena *arena, const MutantResult *mutant)
{
    Notebook book = {.arena = arena};
    if (mutant->cause != CAUSE_NONE)
        note_text(&book, "cause",
                  arena_format(arena, "%s (%s)", cause_name(mutant->cause),
                               cause_summary(mutant->cause)));
    if (mutant->verdict == VERDICT_STILLBORN)
        note_text(&book, "refused",
                  arena_format(arena, "%s: %s", mutant->stillborn_code, mutant->stillborn_message));
    note_failing_step(&book, &mutant->failing_step);
    note_proof(&book, &mutant->proof);
    note_trace(&book, &mutant->trace);
    note_items(&book, "killed by", mutant->killers);
    note_text(&book, mutant->command_is_gate ? "killed by the gate" : "killed by the tests",
              mutant->killed_by_command);
    note_items(&book, "caught by", mutant->caught_by);
    note_items(&book, "the target disagrees on", mutant->disagreements);
    note_refusals(&book, "the baseline refuses", mutant->baseline_refusals);
    note_refusals(&book, "its suite lacks", mutant->added_refusals);
    note_items(&book, "not scored", mutant->excluded);
    note_items(&book, "no witness under the declaration",
               wording_exclusions(arena, mutant->exclusions));
    note_excuses(&book, mutant->accepted, mutant->is_allowed, cause_name(mutant->cause));
    note_text(&book, "next", mutant->cause_detail);
    return book.notes;
}

Notes notes_of_site(Arena *arena, const ListedSite *site)
{
    Notebook book = {.arena = arena};
    note_text(&book, "reason", site->reason);
    note_excuses(&book, site->accepted, site->is_allowed, site->reason);
    if (listed_site_blocks(site))
        note_text(&book, "next",
                  arena_format(arena, "let it pass with `--allow %s`, or accept it with a reason",
                               site->reason));
    return book.notes;
}

uint32_t note_shown_count(const Note *note, uint32_t room)
{
    return note->is_sequence || note->items.count < room ? note->items.count : room;
}

static void write_items(Text *out, const Note *note, uint32_t room)
{
    uint32_t shown = note_shown_count(note, room);
    for (uint32_t i = 0; i < shown; i++) {
        if (note->is_sequence)
            text_format(out, "    %u. ", i + 1);
        else
            text_add(out, "    - ");
        text_add_printable(out, note->items.items[i]);
        text_add_char(out, '\n');
    }
    if (shown < note->items.count)
        text_format(out, "    and %u more\n", note->items.count - shown);
}

void notes_write(Text *out, Notes notes, uint32_t room)
{
    EACH (note, notes) {
        text_add(out, "  ");
        text_add(out, note->label);
        text_add(out, note->text ? ": " : ":");
        text_add_printable(out, note->text ? note->text : "");
        text_add_char(out, '\n');
        write_items(out, note, room);
    }
}
