#include "base/embedded.h"

const Source *embedded_find(const char *path) {
    for (size_t i = 0; i < embedded_file_count; i++) {
        if (string_equals(embedded_files[i].identity, path))
            return &embedded_files[i];
    }
    return NULL;
}
