/* The file of accepted entries (`specmut-accepted/1`): a sorted mapping with a line for each. */
#pragma once

#include "base/diag.h"

#define ACCEPTED_FILE_NAME "specmut-accepted.yaml"

typedef struct AcceptedEntry {
    const char *id;
    const char *kind;
    const char *reason;
    const char *stamp;
    /* As they stand in the file, so that a rewrite keeps them. `lines` is NULL in a new entry. */
    const char *comments;
    const char *lines;
} AcceptedEntry;

typedef LIST(AcceptedEntry) AcceptedEntries;

typedef struct AcceptedFile {
    const char *path;
    const SourceFile *source; /* NULL if there is no file yet */
    AcceptedEntries entries;  /* in byte order of id */
    const char *header;
    const char *indent;
    const char *trailer;
} AcceptedFile;

Strings acceptance_kinds(void);
AcceptedFile *accepted_file_new(Arena *arena, const char *path);
/* NULL after an error. */
AcceptedFile *accepted_file_read(Arena *arena, const char *path, Diags *diags);
/* Takes the place of an entry with the same id. */
void accepted_file_put(Arena *arena, AcceptedFile *file, AcceptedEntry entry);
/* Refuses if the file on disk is no longer the one that was read. */
bool accepted_file_write(Arena *arena, const AcceptedFile *file, Failure *failure);
