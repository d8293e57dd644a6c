#include "layers/layer_run.h"

#include "base/machine.h"
#include "layers/maps.h"

#include <sys/param.h>

// Each takes (x, y, 1), with x and y from -1 to 1 across a face, to the direction that GL reads
// that texel from. The faces are +x, -x, +y, -y, +z and -z.
static const float cube_faces[6][9] = {
    {0, 0, -1, 0, -1, 0, 1, 0, 0}, {0, 0, 1, 0, -1, 0, -1, 0, 0}, {1, 0, 0, 0, 0, 1, 0, 1, 0},
    {1, 0, 0, 0, 0, -1, 0, -1, 0}, {1, 0, 0, 0, -1, 0, 0, 0, 1},  {-1, 0, 0, 0, -1, 0, 0, 0, -1},
};

static void gather_own_builtins(LayerRun *run, const Scene *scene, Builtins *builtins) {
    builtins_init(builtins, scene);
    builtins_set_number(builtins, "opacity",
                        track_number(&run->layer->opacity, scene->time) * scene->opacity);
    if (run->texture)
        builtins_set_texture(builtins, "texture", run->texture, run->sampler);
    if (run->layer->type->add_builtins)
        run->layer->type->add_builtins(run, scene, builtins);
    builtins_set(builtins, "color", run->color, 4);
    if (run->layer->shaders.is_cube)
        builtins_set(builtins, "cube_face", cube_faces[run->cube_face], 9);
}

// The next frame's come first, so that the run is left as this frame has it.
static void gather_builtins(LayerRun *run, const Scene *scene, Builtins *builtins) {
    Builtins next;
    if (scene->next)
        gather_own_builtins(run, scene->next, &next);
    gather_own_builtins(run, scene, builtins);
    if (scene->setup->maps)
        layer_add_map_builtins(run->layer, scene, scene->next ? &next : builtins, builtins);
}

LayerRun *layer_run_create(const Layer *layer, Canvas *canvas, const Scene *scene, Diag *diag) {
    LayerRun *run = arena_alloc(&canvas->gpu.arena, 1, layer->type->run_size);
    *run = (LayerRun){.layer = layer, .canvas = canvas, .color = {1, 1, 1, 1}};
    vertex_array_init(&run->vertices, &canvas->gpu);
    bool ok = layer->type->prepare(run, scene, diag) &&
              program_init(&run->material.program, &canvas->gpu, layer->shaders.source,
                           scene->setup->pixel_scale, diag);
    return ok ? run : NULL;
}

bool layer_run_bind(LayerRun *run, PassResult *passes, const Scene *scene, Diag *diag) {
    const MaterialSpec *shaders = &run->layer->shaders;
    Canvas *canvas = run->canvas;
    Builtins builtins;
    gather_builtins(run, scene, &builtins);
    MaterialSetup setup = {.spec = shaders,
                           .textures = &canvas->textures,
                           .copier = &canvas->copier,
                           .builtins = &builtins,
                           .passes = passes,
                           .under = &canvas->target,
                           .bottom_first = layer_is_bottom_first(run->layer),
                           .job_key = setup_random_key(scene->setup),
                           .clock = run->layer->group};
    bool ok = material_bind(&run->material, &setup, diag);
    ok &= material_link_attributes(&run->material, shaders, &run->vertices, diag);
    return gl_check(diag, arena_format(&canvas->gpu.arena, "preparing %s", shaders->field.path)) &&
           ok;
}

void layer_run_update(LayerRun *run, const Scene *scene, Builtins *builtins) {
    if (run->layer->type->update)
        run->layer->type->update(run, scene);
    if (run->texture)
        texture_cache_refresh(&run->canvas->textures, run->texture, scene);
    material_refresh(&run->material, scene);
    gather_builtins(run, scene, builtins);
}

void layer_run_draw(LayerRun *run, const Scene *scene, const Builtins *builtins) {
    gl.Disable(GL_DEPTH_TEST);
    gl.Disable(GL_CULL_FACE);
    gl.FrontFace(GL_CCW);
    material_apply(&run->material, builtins, scene->time);
    run->layer->type->draw(run, scene);
}

void layer_run_apply_builtins(LayerRun *run, const Scene *scene) {
    Builtins builtins;
    gather_builtins(run, scene, &builtins);
    material_apply(&run->material, &builtins, scene->time);
}

Parallel *canvas_parallel(Canvas *canvas) {
    enum { MOST_THREADS = 32 }; // a gas's grid has too few slices to keep more busy
    if (!canvas->parallel)
        canvas->parallel = parallel_create(MIN(machine_cores(), MOST_THREADS));
    return canvas->parallel;
}

// Floats, since drivers filter bytes each in their own way, and bytes cannot be premultiplied.
bool layer_prepare_texture(LayerRun *run, const PictureFile *file, Sampling sampling, Diag *diag) {
    if (!file->source)
        return true;
    Picture picture = picture_of_file(file);
    picture.clock = run->layer->group;
    TextureForm form = {.target = GL_TEXTURE_2D,
                        .format = GL_RGBA32F,
                        .has_mipmaps = sampling.mipmaps,
                        .premultiply = material_spec_premultiplies(&run->layer->shaders)};
    run->texture = texture_cache_get(&run->canvas->textures, &picture, form, diag);
    run->sampler = sampler_create(&run->canvas->gpu, sampling);
    return run->texture != NULL;
}
