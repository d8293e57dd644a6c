// Whole files in and out.
#pragma once

#include "base/diag.h"
#include "base/text.h"

#include <stdbool.h>
#include <stdint.h>

// Appends the file to `contents`. Returns 0 or an errno value, which is EFBIG past `limit` bytes.
int file_read(const char *path, uint64_t limit, Text *contents);
int file_read_descriptor(int descriptor, uint64_t limit, Text *contents);

// Words for what file_read returned.
const char *file_read_failure(Arena *arena, int error, uint64_t limit);

// The file appears whole or not at all, and missing folders are made. A device or a named pipe
// is written in place, and a symbolic link is followed.
bool file_write(const char *path, const void *bytes, size_t size, Diag *diag);

bool file_write_standard_output(const void *bytes, size_t size, Diag *diag);

bool file_exists(const char *path);
bool file_is_folder(const char *path);

// The names in a folder, sorted by their bytes, without "." and "..". Returns 0 or an errno value.
int file_list_folder(Arena *arena, const char *folder, StringList *names);
