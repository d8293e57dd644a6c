// The input is an ISF shader if it starts with a comment, an expression for a size after a first
// "=", and otherwise a libretro preset.
#include "fuzz.h"
#include "scratch.h"

#include "param/expression.h"

#include <math.h>
#include <string.h>

static const char shader[] =
    "#pragma parameter DARK \"Darkness\" 0.5 0.0 1.0 0.1\n"
    "#if defined(VERTEX)\nattribute vec4 VertexCoord;\n"
    "void main() { gl_Position = VertexCoord; }\n"
    "#elif defined(FRAGMENT)\nuniform float DARK;\nuniform vec2 Pass1TextureSize;\n"
    "uniform sampler2D Texture, OrigTexture, PassPrev2Texture, FeedbackTexture, art;\n"
    "void main() { gl_FragColor = DARK * texture2D(art, Pass1TextureSize); }\n#endif\n";

static const char base[] = "shaders = 1\nshader0 = a.glsl\n";

static const char *look_up(void *context, const char *name, double *number) {
    (void)context;
    *number = 64;
    return string_equals(name, "WIDTH") ? NULL : "no such variable";
}

static void evaluate(const uint8_t *data, size_t size) {
    Arena arena = {0};
    Diag diag = {0};
    const char *text = arena_copy(&arena, data, size);
    const Value value =
        value_string(text, &(Value){.source = source_create(&arena, SOURCE_MEMORY, "input", text)});
    double result = 0;
    bool ok = expression_evaluate(&(Reader){&arena, &diag, NULL}, field_root(&value), look_up, NULL,
                                  &result);
    fuzz_check_outcome(ok, &diag);
    REQUIRE(!ok || isfinite(result));
    diag_finish(&diag);
    arena_finish(&arena);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size && *data == '=') {
        evaluate(data + 1, size - 1);
        return 0;
    }
    scratch_enter();
    scratch_write("a.glsl", shader, strlen(shader));
    scratch_write("base.glslp", base, strlen(base));
    const char *name = size >= 2 && memcmp(data, "/*", 2) == 0 ? "input.fs" : "input.glslp";
    scratch_write(name, data, size);
    const char *pictures[] = {"glbake:test-card"};
    fuzz_load_job(name, &(JobOptions){.pictures = {pictures, 1, 1}});
    return 0;
}
