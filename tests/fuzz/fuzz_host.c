// The input is a host's file.
#include "fuzz.h"
#include "scratch.h"

#include <string.h>

static const char job[] =
    "{\"layers\": [{\"type\": \"icosphere\", \"dialect\": [\"host.json\", \"auto\"], \"fragment\": "
    "{\"code\": \"uniform float u_time; uniform sampler2D u_tex0, u_buffer0, u_scene; // 8x8\\n"
    "#if defined(BUFFER_0) || defined(BACKGROUND) || defined(POSTPROCESSING)\\n#endif\\n"
    "void main() { gl_FragColor = u_time * texture2D(u_buffer0, texture2D(u_tex0, vec2(0)).xy); }\""
    "}}, {\"type\": \"shader\", \"dialect\": \"host.json\", \"fragment\": "
    "\"shaders/dunes.glsl\"}]}";

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    scratch_enter();
    scratch_write("host.json", data, size);
    scratch_write("input.json", job, strlen(job));
    const char *pictures[] = {"glbake:test-card"};
    fuzz_load_job("input.json", &(JobOptions){.pictures = {pictures, 1, 1}});
    return 0;
}
