// Reading whole files and folders.
#pragma once

#include "base/diag.h"
#include "base/text.h"

#include <stdbool.h>
#include <stdint.h>

// Appends the file to `contents`. Returns 0 or an errno value, which is EFBIG past `limit` bytes.
int file_read(const char *path, uint64_t limit, Text *contents);
int file_read_descriptor(int descriptor, uint64_t limit, Text *contents);

// After a failed read or write: if it failed only because another process that shares the
// descriptor has made it non-blocking, waits for poll's `events` and says to try again.
bool file_wait_to_retry(int descriptor, short events);

// A frame then takes a few turns through it, not one for each 64 KiB. Only a pipe takes any notice.
void file_widen_pipe(int descriptor);

// Words for what file_read returned.
const char *file_read_failure(Arena *arena, int error, uint64_t limit);

bool file_exists(const char *path);
bool file_is_folder(const char *path);

// Absolute, with no links; "" is the current folder. NULL if there is no such file.
const char *file_real_path(Arena *arena, const char *path);

// The same place, with no ".." after a name. It need not exist.
const char *file_tidy_path(Arena *arena, const char *path);

// Whether both paths lead to one file or folder. Either may be NULL.
bool file_is_same_place(const char *a, const char *b);
bool file_is_standard_output(const char *path);

// Whether there is a file to lose by writing one that starts with `signature`: one of another kind.
bool file_holds_other(const char *path, const char *signature);

// The names in a folder, sorted by their bytes, without "." and "..". Returns 0 or an errno value.
int file_list_folder(Arena *arena, const char *folder, StringList *names);
