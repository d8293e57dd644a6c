// The input is a job's file or a Shadertoy export. After a first "_", it is the _defaults.json of a
// shader's folder, which is laid over that of the folder above.
#include "fuzz.h"
#include "scratch.h"

#include <string.h>
#include <sys/stat.h>

static const char shader[] = "uniform float level; uniform sampler2D picture;\n"
                             "void main() { gl_FragColor = level * texture2D(picture, vec2(A)); }";

static const char outer[] = "{\"size\": [8, 8], \"frames\": 2, \"uniforms\": {\"level\": 1}, "
                            "\"defines\": {\"A\": 1}, \"test\": {\"tolerance\": 1}}";

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    scratch_enter();
    if (!size || *data != '_') {
        scratch_write("input.json", data, size);
        fuzz_load_job("input.json", &(JobOptions){0});
        return 0;
    }
    mkdir("inner", 0700);
    scratch_write("_defaults.json", outer, strlen(outer));
    scratch_write("inner/_defaults.json", data + 1, size - 1);
    scratch_write("inner/a.frag", shader, strlen(shader));
    fuzz_load_job("inner/a.frag", &(JobOptions){.is_discovered = true});
    return 0;
}
