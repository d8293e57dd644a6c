// The input is a model's extension, in four bytes, and its file. After it may come, each behind a
// line of "@@": the file "a.mtl", and bits to flip in what Assimp's process hands back. Assimp does
// not run: a triangle stands in for whatever it would read.
#include "fuzz.h"
#include "scratch.h"

#include "base/isolate.h"
#include "model/assimp_child.h"

#include <math.h>
#include <string.h>

enum { EXTENSION_SIZE = 4 };

typedef struct Triangle {
    MeshFacts facts;
    ModelVertex vertices[3];
    uint32_t indices[3];
    Placement placement;
} Triangle;

static Source flips;

int hand_back_triangle(const Isolation *isolation, Text *output) __asm__("__wrap_isolate_run");

int hand_back_triangle(const Isolation *isolation, Text *output) {
    // Each of the plain copies is read to its end, as Assimp would.
    const AssimpFiles *files = isolation->context;
    Text copy = {0};
    for (size_t i = 0; i < files->count; i++)
        text_append(&copy, files->items[i].bytes, files->items[i].size);
    text_finish(&copy);

    Triangle triangle = {
        .facts = {.vertex_count = 3, .index_counts = {0, 0, 3}, .name = "0", .material_name = "1"},
        .vertices = {{.position = {1, 0, 0}}, {.position = {0, 1, 0}}, {.position = {0, 0, 1}}},
        .indices = {0, 1, 2},
        .placement.matrix = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}};
    text_append(output, &(SceneFacts){.mesh_count = 1, .placement_count = 1}, sizeof(SceneFacts));
    text_append(output, &triangle, sizeof triangle);
    uint8_t *bytes = (uint8_t *)output->data + sizeof(SceneFacts);
    for (size_t i = 0; i < flips.size && i < sizeof triangle; i++)
        bytes[i] ^= (uint8_t)flips.bytes[i];
    return 0;
}

// Each is a block of its own, so that AddressSanitizer sees a read past its end.
static Source take_bytes(Arena *arena, Source *rest) {
    static const char separator[] = "\n@@\n";
    const char *end = memmem(rest->bytes, rest->size, separator, strlen(separator));
    size_t size = end ? (size_t)(end - rest->bytes) : rest->size;
    Source part = {.folder = "", .bytes = arena_copy(arena, rest->bytes, size), .size = size};
    size += end ? strlen(separator) : 0;
    rest->bytes += size;
    rest->size -= size;
    return part;
}

static void check_model(const Model *model) {
    for (size_t i = 0; i < model->index_count; i++)
        REQUIRE(model->indices[i] < model->vertex_count);
    for (size_t i = 0; i < model->parts.count; i++) {
        const ModelPart *part = &model->parts.items[i];
        REQUIRE(part->material < model->materials.count);
        REQUIRE(part->first + part->count <= model->index_count);
    }
    REQUIRE(isfinite(model->radius));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size < EXTENSION_SIZE)
        return 0;
    scratch_enter();
    Arena arena = {0};
    Diag diag = {0};
    Source rest = {.bytes = (const char *)data + EXTENSION_SIZE, .size = size - EXTENSION_SIZE};
    Source file = take_bytes(&arena, &rest);
    Source materials = take_bytes(&arena, &rest);
    flips = rest;
    file.path = file.identity =
        arena_format(&arena, "a.%.*s", data[3] == '\n' ? 3 : EXTENSION_SIZE, (const char *)data);
    scratch_write("a.mtl", materials.bytes, materials.size);

    ModelOptions options = {.normals = size % 3, .is_lit = true};
    Model model = {0};
    bool ok =
        model_read(&(Reader){&arena, &diag, &(Inputs){.arena = &arena}}, &file, options, &model);
    fuzz_check_outcome(ok, &diag);
    if (ok)
        check_model(&model);
    diag_finish(&diag);
    arena_finish(&arena);
    return 0;
}
