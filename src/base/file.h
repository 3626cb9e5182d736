/* Files and folders. Every failure names the path and the system's reason. */
#pragma once

#include "base/diag.h"
#include "base/stream.h"

#define SOURCE_FILE_LIMIT ((size_t)64 << 20)
#define DOCUMENT_FILE_LIMIT ((size_t)1 << 30)

typedef enum FileKind { FILE_MISSING, FILE_REGULAR, FILE_FOLDER, FILE_LINK, FILE_OTHER } FileKind;

FileKind file_kind(const char *path);
FileKind file_kind_unfollowed(const char *path);
/* Of an open file or pipe; 0 if it is not open. */
uint64_t file_inode(int descriptor);
/* NUL-terminated. A file past `limit` is refused before it is read. */
const char *file_read(Arena *arena, const char *path, size_t limit, size_t *length,
                      Failure *failure);
/* The same for `relative` below `folder`, refusing a symbolic link in any of its segments. */
const char *file_read_below(Arena *arena, const char *folder, const char *relative, size_t limit,
                            size_t *length, Failure *failure);
/* The file is replaced whole or left as it was. A link to a file is followed, and a device or pipe
 * is written in place. */
bool file_replace(const char *path, const void *bytes, size_t length, Failure *failure);
bool file_replace_stream(const char *path, Stream stream, Failure *failure);
/* The same, refusing a path that exists. */
bool file_create(const char *path, const void *bytes, size_t length, Failure *failure);
/* For a folder that only we can see yet, where half a file harms nobody. */
bool file_write(const char *path, const void *bytes, size_t length, Failure *failure);
bool file_write_stream(const char *path, Stream stream, Failure *failure);
bool file_rename(const char *from, const char *to, Failure *failure);
/* Keeps the number of a closed standard stream from the next file or pipe, which would receive what
 * is meant for the stream. Writing to a closed stdout still fails. Called first. */
void file_reserve_streams(void);

bool folder_create(const char *path, Failure *failure); /* with its parents */
/* A new private folder whose path starts with `prefix`. */
const char *folder_create_unique(Arena *arena, const char *prefix, Failure *failure);
/* The entries' names, in byte order. */
bool folder_list(Arena *arena, const char *path, Strings *names, Failure *failure);
/* Removes a tree that we created. Links are removed and never followed. */
bool folder_remove(const char *path, Failure *failure);
/* $TMPDIR, or /tmp. */
const char *folder_temporary(void);

/* An absolute `name` stands alone, and a `folder` of "." is left out. */
const char *path_join(Arena *arena, const char *folder, const char *name);
const char *path_parent(Arena *arena, const char *path);
/* With links resolved, if the path exists. */
const char *path_absolute(Arena *arena, const char *path);
const char *path_of_executable(Arena *arena, Failure *failure);
