// Questions to the git program. None of them changes a checkout.
#pragma once

#include "base/text.h"

// Runs git in `folder`, with arguments that end in NULL. If it fails, `why` has its first words;
// `why` may be NULL.
bool git_run(const char *folder, const char *const *arguments, Text *output, Arena *arena,
             const char **why);

// The lines that it prints; none if it fails.
StringList git_lines(const char *folder, const char *const *arguments, Arena *arena,
                     const char **why);

#define GIT_ARGUMENTS(...) ((const char *const[]){__VA_ARGS__, NULL})

// The top of the checkout that holds `file`: that of the current folder if it can be, since a
// submodule's files belong to both. NULL if there is none.
const char *git_top(const char *file, Arena *arena, const char **why);

// The full name of the commit that `revision` stands for, or NULL.
const char *git_commit(const char *top, const char *revision, Arena *arena);

bool git_is_shallow(const char *top);
