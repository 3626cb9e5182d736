/* What there is to say about one mutant beyond its verdict, as labelled parts that each kind of
 * report lays out in its own way. */
#pragma once

#include "audit/result.h"

/* It has a text, or items, or both. */
typedef struct Note {
    const char *label;
    const char *text;
    Strings items;
    bool is_sequence; /* the items are steps: numbered, and never cut short */
} Note;

typedef LIST(Note) Notes;

Notes notes_of_mutant(Arena *arena, const MutantResult *mutant);
/* Whether an entry or `--allow` excuses it, or else how one could. */
Notes notes_of_site(Arena *arena, const ListedSite *site);
/* How many of its items a report shows, if it has room for `room`. */
uint32_t note_shown_count(const Note *note, uint32_t room);
/* Indented lines that a terminal shows and does not obey. */
void notes_write(Text *out, Notes notes, uint32_t room);
