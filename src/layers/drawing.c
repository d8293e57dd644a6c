#include "layers/drawing.h"

#include "layers/group.h"
#include "layers/layer_run.h"
#include "layers/maps.h"
#include "layers/passes.h"
#include "scene/placement.h"

enum { CUBE_FACES = 6 };

typedef struct PassRun {
    const Pass *pass;
    LayerRun *run;
    Target targets[2]; // the second only if the pass swaps them
    int latest;
} PassRun;

struct Drawing {
    const Layer *layer;
    Canvas *canvas;
    LayerRun *run; // of the layer, or of its stand-in
    PassRun *passes;
    PassResult *results;
};

// A pass of another size sees the same moment on its own stage.
static Scene scene_for_pass(const Pass *pass, const Scene *scene) {
    Scene own = pass->geometry ? scene_with_setup(scene, &pass->setup) : *scene;
    own.setup = &pass->setup;
    own.opacity = 1;
    return own;
}

static bool create_pass(Drawing *drawing, size_t index, const Scene *scene, Diag *diag) {
    const Pass *pass = &drawing->layer->passes.items[index];
    PassRun *state = &drawing->passes[index];
    Scene own = scene_for_pass(pass, scene);
    *state =
        (PassRun){.pass = pass, .run = layer_run_create(pass->drawn, drawing->canvas, &own, diag)};
    if (!state->run)
        return false;
    const ShaderOutputs *outputs = &state->run->material.program.source->outputs;
    TargetSettings settings = {.width = pass->setup.width,
                               .height = pass->setup.height,
                               .format = pass_gl_format(pass),
                               .more_colors = outputs->count - 1,
                               .has_depth = pass->geometry,
                               .has_mipmaps = pass->has_mipmaps,
                               .is_cube = pass->cube};
    drawing->results[index] = (PassResult){pass->name, outputs, &state->targets[0], {false}};
    return target_init(&state->targets[0], &drawing->canvas->gpu, settings, diag) &&
           (!pass->swaps || target_init(&state->targets[1], &drawing->canvas->gpu, settings, diag));
}

static void warn_of_unread_outputs(const Drawing *drawing, size_t index, Diag *diag) {
    const PassResult *result = &drawing->results[index];
    const Pass *pass = drawing->passes[index].pass;
    const Code *code =
        &drawing->passes[index].run->material.program.source->stages[STAGE_FRAGMENT].code;
    // Passes of one shader are there to take different things from it.
    for (size_t i = 1; i < result->outputs->count && !pass->shaders.is_layers_shader; i++) {
        const ShaderOutput *output = &result->outputs->items[i];
        if (!result->is_read[i])
            diag_warning(diag, code_place(code, output->token),
                         "nothing reads the output \"%s\" of the pass \"%s\"; a sampler can, with "
                         "{\"pass\": \"%s\", \"output\": \"%s\"}",
                         output->name, pass->name, pass->name, output->name);
    }
}

static bool is_read_from_a_pass(const Drawing *drawing, const ShaderOutput *output) {
    for (size_t i = 0; i < drawing->layer->passes.count; i++) {
        const PassResult *result = &drawing->results[i];
        size_t same = outputs_choose(result->outputs, output->name);
        if (drawing->passes[i].pass->shaders.is_layers_shader && same < result->outputs->count &&
            result->is_read[same])
            return true;
    }
    return false;
}

// Saying which one is wanted ends the warning.
static bool check_layer_outputs(const Drawing *drawing, const ProgramSource *source, Diag *diag) {
    const Layer *layer = drawing->layer;
    const ShaderOutputs *outputs = &source->outputs;
    if (outputs_choose(outputs, source->request.output) == outputs->count)
        return field_error(diag, layer->output.field,
                           "the shader writes no output \"%s\"; it writes %s",
                           source->request.output, outputs_list(&diag->arena, outputs));
    for (size_t i = 1; i < outputs->count && !layer->output.field.value; i++) {
        const ShaderOutput *output = &outputs->items[i];
        if (!is_read_from_a_pass(drawing, output))
            diag_warning(diag, code_place(&source->stages[STAGE_FRAGMENT].code, output->token),
                         "the output \"%s\" is not drawn, as \"%s\" is; choose one with --set "
                         "%s.output=%s",
                         output->name, outputs->items[0].name, layer->field.path,
                         outputs_choice_of(&diag->arena, output));
    }
    return true;
}

// A group places its members through the camera, so a shader that ignores that stays where it is.
static bool follows_camera(const LayerRun *run) {
    static const char *const matrices[] = {"mvp", "projection", NULL};
    static const char *const camera[] = {"camera_view",
                                         "camera_projection",
                                         "inverse_camera_view",
                                         "inverse_camera_projection",
                                         "camera_position",
                                         "eye",
                                         NULL};
    const Layer *layer = run->layer;
    return material_reads_builtin(&run->material, camera) ||
           (!layer->type->covers_target &&
            (!layer->shaders.vertex || material_reads_builtin(&run->material, matrices)));
}

static bool check_placement(const Drawing *drawing, Diag *diag) {
    const Layer *layer = drawing->layer;
    bool follows = !group_places(layer->group) || follows_camera(drawing->run);
    for (size_t i = 0; i < layer->passes.count; i++)
        follows |= follows_camera(drawing->passes[i].run);
    return follows ||
           field_error(diag, layer->field,
                       "its group cannot move, turn or scale this %s layer, whose shaders read "
                       "none of the camera's builtins; %s",
                       layer->type->table->name,
                       layer->type->covers_target
                           ? "give the shader to a sprite, or take the layer out of the group"
                           : "multiply its positions by glbake_mvp");
}

static bool check_versions(const Drawing *drawing, Diag *diag) {
    size_t count = drawing->layer->passes.count;
    bool ok = true;
    for (size_t i = 0; i <= count; i++) {
        const LayerRun *run = i < count ? drawing->passes[i].run : drawing->run;
        ok &= passes_check_linked(drawing->layer, &run->layer->shaders,
                                  run->material.program.source, i, diag);
    }
    return ok;
}

Drawing *drawing_create(const Layer *layer, Canvas *canvas, const Scene *job_scene, Diag *diag) {
    const Scene members_scene = group_scene(layer->group, job_scene);
    const Scene *scene = &members_scene;
    size_t count = layer->passes.count;
    Arena *arena = &canvas->gpu.arena;
    Drawing *drawing = ARENA_NEW(arena, Drawing, 1);
    *drawing = (Drawing){layer, canvas, NULL, ARENA_NEW(arena, PassRun, count),
                         ARENA_NEW(arena, PassResult, count + 1)};
    bool is_made = true;
    for (size_t i = 0; i < count; i++)
        is_made &= create_pass(drawing, i, scene, diag);
    drawing->run = layer_run_create(layer->stand_in ? layer->stand_in : layer, canvas, scene, diag);
    if (!is_made || !drawing->run || !check_versions(drawing, diag))
        return NULL;
    bool ok = true;
    for (size_t i = 0; i < count; i++) {
        Scene own = scene_for_pass(&layer->passes.items[i], scene);
        ok &= layer_run_bind(drawing->passes[i].run, drawing->results, &own, diag);
    }
    ok &= layer_run_bind(drawing->run, drawing->results, scene, diag);
    ok = ok && check_placement(drawing, diag);
    for (size_t i = 0; ok && i < count; i++)
        warn_of_unread_outputs(drawing, i, diag);
    return ok && check_layer_outputs(drawing, drawing->run->material.program.source, diag) ? drawing
                                                                                           : NULL;
}

static int count_faces(const Pass *pass) {
    return pass->cube ? CUBE_FACES : 1;
}

static void update_mipmaps(const Target *target) {
    for (size_t i = 0; i < target->color_count; i++)
        texture_update_mipmaps(&target->colors[i]);
}

void drawing_reset(Drawing *drawing) {
    for (size_t i = 0; i < drawing->layer->passes.count; i++) {
        const PassRun *state = &drawing->passes[i];
        for (int which = 0; which <= state->pass->swaps; which++) {
            for (int face = 0; face < count_faces(state->pass); face++) {
                target_bind_face(&state->targets[which], face);
                target_clear(&state->targets[which], (const float[4]){0});
            }
            update_mipmaps(&state->targets[which]);
        }
    }
}

static void inspect_pass(const Drawing *drawing, const PassRun *state, const Target *target) {
    Inspector inspector = drawing->canvas->inspector;
    for (size_t i = target->color_count; inspector.look && i-- > 0;) {
        target_choose_read(target, i);
        inspector.look(inspector.context, &state->pass->drawn->shaders, target);
    }
}

static void draw_face(Drawing *drawing, const PassRun *state, const Target *target,
                      const Scene *scene) {
    const Pass *pass = state->pass;
    Builtins builtins;
    layer_run_update(state->run, scene, &builtins);
    target_bind_face(target, state->run->cube_face);
    target_clear(target, pass->keeps ? NULL : (const float[4]){0});
    if (pass->over) {
        const Pass *under = drawing->passes[pass->over_index].pass;
        const Target *start = drawing->results[pass->over_index].latest;
        copier_copy(
            &drawing->canvas->copier, &start->colors[0], target,
            (CopyChanges){.multiplies_by_alpha = pass->blend && !pass_is_premultiplied(under)});
    }
    bool is_premultiplied = pass->drawn->shaders.source->request.is_premultiplied;
    target_switch_blending(target, pass->blend);
    gl.BlendFuncSeparate(is_premultiplied ? GL_ONE : GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE,
                         GL_ONE_MINUS_SRC_ALPHA);
    layer_run_draw(state->run, scene, &builtins);
    inspect_pass(drawing, state, target);
}

void drawing_step(Drawing *drawing, const Scene *scene) {
    for (size_t i = 0; i < drawing->layer->passes.count; i++) {
        PassRun *state = &drawing->passes[i];
        Scene own = scene_for_pass(state->pass, scene);
        state->latest ^= state->pass->swaps;
        const Target *target = &state->targets[state->latest];
        for (int face = 0; face < count_faces(state->pass); face++) {
            state->run->cube_face = face;
            draw_face(drawing, state, target, &own);
        }
        drawing->results[i].latest = target;
        update_mipmaps(target);
    }
}

static void set_blending(const Target *target, BlendMode mode) {
    static const GLenum factors[][4] = {
        [BLEND_NORMAL] = {GL_ONE, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA},
        [BLEND_ADD] = {GL_ONE, GL_ONE, GL_ZERO, GL_ONE},
        [BLEND_MULTIPLY] = {GL_DST_COLOR, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE},
        [BLEND_SCREEN] = {GL_ONE, GL_ONE_MINUS_SRC_COLOR, GL_ONE, GL_ONE_MINUS_SRC_ALPHA},
        [BLEND_REPLACE] = {GL_ONE, GL_ZERO, GL_ONE, GL_ZERO},
    };
    target_switch_blending(target, mode != BLEND_REPLACE);
    gl.BlendFuncSeparate(factors[mode][0], factors[mode][1], factors[mode][2], factors[mode][3]);
}

// Plain sums keep every NaN and infinity, in alpha too, and make none. It is then drawn again over
// what was there, roughly as it would be, for a later layer that reads that.
static void draw_inspected(LayerRun *run, const Scene *scene, const Builtins *builtins) {
    Canvas *canvas = run->canvas;
    copier_copy(&canvas->copier, &canvas->target.colors[0], &canvas->spare, (CopyChanges){0});
    target_bind(&canvas->target);
    gl.ClearColor(0, 0, 0, 0);
    gl.Clear(GL_COLOR_BUFFER_BIT);
    target_switch_blending(&canvas->target, true);
    gl.BlendFuncSeparate(GL_ONE, GL_ONE, GL_ONE, GL_ONE);
    layer_run_draw(run, scene, builtins);
    canvas->inspector.look(canvas->inspector.context, &run->layer->shaders, &canvas->target);
    copier_copy(&canvas->copier, &canvas->spare.colors[0], &canvas->target, (CopyChanges){0});
    target_switch_blending(&canvas->target, true);
    gl.BlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    layer_run_draw(run, scene, builtins);
}

bool drawing_prepare(Drawing *drawing, const Scene *job_scene, DrawCall *call) {
    const Layer *layer = drawing->layer;
    call->run = drawing->run;
    call->blend_mode =
        drawing->canvas->can_blend ? layer_blend_mode(layer, job_scene->channel) : BLEND_REPLACE;
    call->scene = group_scene(layer->group, job_scene);
    if (job_scene->next) {
        call->next = group_scene(layer->group, job_scene->next);
        call->scene.next = &call->next;
    }
    if (!group_is_shown(layer->group, job_scene->time) ||
        !track_switch(&layer->visible, call->scene.time))
        return false;
    if (!layer->has_feedback)
        drawing_step(drawing, &call->scene);
    layer_run_update(drawing->run, &call->scene, &call->builtins);
    target_bind(&drawing->canvas->target);
    return true;
}

void drawing_issue(const DrawCall *call) {
    set_blending(&call->run->canvas->target, call->blend_mode);
    layer_run_draw(call->run, &call->scene, &call->builtins);
}

bool drawing_is_inspected(const Drawing *drawing) {
    return drawing->canvas->inspector.look != NULL;
}

void drawing_draw(Drawing *drawing, const Scene *job_scene) {
    DrawCall call;
    if (!drawing_prepare(drawing, job_scene, &call))
        return;
    if (drawing_is_inspected(drawing))
        draw_inspected(call.run, &call.scene, &call.builtins);
    else
        drawing_issue(&call);
}

const PassResult *drawing_pass(const Drawing *drawing, const char *name) {
    return &drawing->results[passes_find(drawing->layer, name) - drawing->layer->passes.items];
}
