// Mesa maps its shader cache's index into memory, and each version first cuts that file to the size
// that it wants. So two versions that share a cache crash each other now and then.
#pragma once

// Points Mesa at a folder, inside the user's cache folder, that only this build of it uses. Call it
// once the library whose name starts with `library` is loaded, and before it makes a context.
void shader_cache_keep_apart(const char *library);
