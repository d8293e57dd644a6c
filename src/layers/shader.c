#include "layers/passes.h"

enum { MOST_PASSES = 64 };

typedef struct ShaderLayer {
    Layer layer;
    Passes passes;
} ShaderLayer;

typedef struct ShaderRun {
    LayerRun run;
    PassesRun passes;
} ShaderRun;

static bool check_shader(Reader *reader, Field object, void *out) {
    return ((Layer *)out)->shaders.fragment ||
           field_error(reader->diag, object, "\"fragment\" is required");
}

static const Param shader_params[] = {
    {.key = "passes",
     .type = PARAM_LIST,
     .offset = offsetof(ShaderLayer, passes.list),
     .doc = "Pictures drawn first, in order, for uniforms to read.",
     PARAM_OF_OBJECTS(Pass, &pass_table),
     .max = MOST_PASSES},
    {0},
};

static const ParamTable shader_table = {
    .name = "shader",
    .doc = "Your `fragment` shader over the whole picture.",
    .params = shader_params,
    .base = &layer_table,
    .check = check_shader,
};

static bool load_shader(Layer *layer, Load *load) {
    return passes_load(&((ShaderLayer *)layer)->passes, &layer->shaders, load);
}

static bool prepare_shader(LayerRun *run, const Scene *scene, Diag *diag) {
    const ShaderLayer *self = (const ShaderLayer *)run->layer;
    PassesRun *passes = &((ShaderRun *)run)->passes;
    vertex_array_add_cover(&run->vertices, self->layer.shaders.source->dialect != DIALECT_COCOS);
    bool ok = passes_prepare(passes, &self->passes, run->canvas, scene, diag);
    run->passes = passes->results;
    return ok;
}

static void update_shader(LayerRun *run, const Scene *scene) {
    passes_update(&((ShaderRun *)run)->passes, scene);
}

static void draw_shader(LayerRun *run, const Scene *scene) {
    (void)scene;
    vertex_array_draw(&run->vertices, GL_TRIANGLE_STRIP, 4);
}

const LayerType shader_layer = {
    .table = &shader_table,
    .layer_size = sizeof(ShaderLayer),
    .run_size = sizeof(ShaderRun),
    .vertex_shader = "quad.vert",
    .bottom_first = true,
    .load = load_shader,
    .prepare = prepare_shader,
    .update = update_shader,
    .draw = draw_shader,
};
