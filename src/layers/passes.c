#include "layers/passes.h"

#include "base/limits.h"

typedef struct PassRun {
    Material material;
    VertexArray vertices;
    Target targets[2]; // the second only for a pass that reads itself
    int latest;
} PassRun;

static bool note_field(Reader *reader, Field object, void *out) {
    (void)reader;
    ((Pass *)out)->shaders.field = object;
    return true;
}

static const Param pass_params[] = {
    {PARAM(Pass, name, TEXT, NULL, "What `{\"pass\": NAME}` calls it."), .flags = PARAM_REQUIRED},
    {.key = "fragment",
     .type = PARAM_CUSTOM,
     .offset = offsetof(Pass, shaders.fragment),
     .doc = "Its fragment shader.",
     .flags = PARAM_REQUIRED,
     SHADER_SOURCE_PARAM},
    {.key = "uniforms",
     .type = PARAM_CUSTOM,
     .offset = offsetof(Pass, shaders.uniforms),
     .doc = "Values for that shader's uniforms.",
     UNIFORMS_PARAM},
    {PARAM(Pass, scale, NUMBER, "1", "Its size, as a share of the frame's."),
     .flags = PARAM_ABOVE_MIN, .max = INFINITY},
    {.key = "description", .type = PARAM_TEXT, .flags = PARAM_IGNORED, .doc = "Ignored."},
    {0},
};

const ParamTable pass_table = {
    .name = "pass",
    .doc = "Drawn before its layer, into a float target that starts at zero. A pass that reads "
           "itself or a later one sees the previous frame.",
    .params = pass_params,
    .check = note_field,
};

static size_t find_pass(const Passes *passes, const char *name) {
    size_t i = 0;
    while (i < passes->list.count && !string_equals(passes->list.items[i].name, name))
        i++;
    return i;
}

// `reader_index` is the index of the pass that reads, or the count of passes for the layer itself.
static bool note_reads(Passes *passes, const MaterialSpec *spec, size_t reader_index, Load *load) {
    bool ok = true;
    for (size_t i = 0; i < spec->uniforms.count; i++) {
        const UniformSpec *uniform = &spec->uniforms.items[i];
        if (uniform->kind != SPEC_PASS)
            continue;
        size_t read = find_pass(passes, uniform->text);
        if (read == passes->list.count) {
            Suggestion suggestion = {.typed = uniform->text};
            for (size_t p = 0; p < passes->list.count; p++)
                suggestion_offer(&suggestion, passes->list.items[p].name);
            ok = field_error(load->reader->diag, uniform->field, "there is no pass \"%s\"%s",
                             uniform->text, suggestion_phrase(&suggestion, load->reader->arena));
            continue;
        }
        passes->has_feedback |= read >= reader_index;
        passes->list.items[read].reads_itself |= read == reader_index;
        passes->list.items[read].has_mipmaps |= uniform->mipmaps;
    }
    return ok;
}

static bool size_pass(Pass *pass, Load *load) {
    double width = fmax(round(load->stage->width * pass->scale), 1);
    double height = fmax(round(load->stage->height * pass->scale), 1);
    if (!stage_check_frame_size(width, height, pass->shaders.field, load->reader->diag))
        return false;
    pass->width = (int)width;
    pass->height = (int)height;
    load->gpu_bytes +=
        width * height * 16 * (pass->reads_itself ? 2 : 1) * (pass->has_mipmaps ? 4.0 / 3 : 1);
    return true;
}

static bool load_shaders(MaterialSpec *shaders, const MaterialSpec *layer, Load *load) {
    shaders->common = layer->common;
    shaders->defines = layer->defines;
    shaders->dialect = layer->dialect;
    shaders->premultiplied = ALPHA_FORM_STRAIGHT;
    if (!material_spec_inspect(shaders, load))
        return false;
    shaders->source->request.built_in[STAGE_VERTEX] = "quad.vert";
    shaders->source->request.is_pass = true;
    return material_spec_build(shaders, load);
}

bool passes_load(Passes *passes, const MaterialSpec *layer, Load *load) {
    Diag *diag = load->reader->diag;
    size_t count = passes->list.count;
    bool ok = !field_has(layer->field, "passes") || note_reads(passes, layer, count, load);
    for (size_t i = 0; i < count; i++)
        ok &= note_reads(passes, &passes->list.items[i].shaders, i, load);
    for (size_t i = 0; i < count; i++) {
        Pass *pass = &passes->list.items[i];
        if (find_pass(passes, pass->name) != i)
            ok = field_error(diag, pass->shaders.field, "another pass is named \"%s\"", pass->name);
        ok &= size_pass(pass, load);
        ok &= load_shaders(&pass->shaders, layer, load);
    }
    double steps = stage_frame_number(load->stage, load->latest_time) + 1;
    if (passes->has_feedback && steps > LIMIT_FRAMES)
        return field_error(diag, layer->field,
                           "its feedback takes %.0f steps to reach %.15g seconds; the limit is %d",
                           steps, load->latest_time, LIMIT_FRAMES);
    return ok;
}

void vertex_array_add_cover(VertexArray *array, bool bottom_first) {
    static const VertexAttribute layout[] = {VERTEX_ATTRIBUTE("a_position", VERTEX_FLOAT, 2),
                                             VERTEX_ATTRIBUTE("a_texCoord", VERTEX_FLOAT, 2)};
    static const float white[4] = {1, 1, 1, 1};
    float bottom = bottom_first ? 0 : 1;
    const float vertices[4][4] = {
        {-1, -1, 0, bottom}, {1, -1, 1, bottom}, {-1, 1, 0, 1 - bottom}, {1, 1, 1, 1 - bottom}};
    vertex_buffer_fill(vertex_array_add_buffer(array, layout, COUNT_OF(layout)), vertices,
                       sizeof vertices);
    vertex_array_add_constant(array, "a_color", white);
}

static bool make_targets(PassesRun *run, size_t index, Diag *diag) {
    const Pass *pass = &run->passes->list.items[index];
    Target *targets = run->runs[index].targets;
    TargetSettings settings = {pass->width, pass->height, GL_RGBA32F, false, pass->has_mipmaps};
    run->results[index] = (PassResult){pass->name, &targets[0].color};
    return target_init(&targets[0], &run->canvas->gpu, settings, diag) &&
           (!pass->reads_itself || target_init(&targets[1], &run->canvas->gpu, settings, diag));
}

static bool make_material(PassesRun *run, size_t index, const Scene *scene, Diag *diag) {
    const Pass *pass = &run->passes->list.items[index];
    PassRun *state = &run->runs[index];
    Supplies supplies;
    supplies_init(&supplies, scene, pass->width, pass->height);
    vertex_array_init(&state->vertices, &run->canvas->gpu);
    vertex_array_add_cover(&state->vertices, true);
    MaterialSetup setup = {&pass->shaders, &run->canvas->textures, &supplies, run->results, true};
    return material_init(&state->material, &setup, diag) &&
           material_link_attributes(&state->material, &pass->shaders, &state->vertices, diag);
}

bool passes_prepare(PassesRun *run, const Passes *passes, Canvas *canvas, const Scene *scene,
                    Diag *diag) {
    size_t count = passes->list.count;
    *run = (PassesRun){.passes = passes,
                       .canvas = canvas,
                       .runs = ARENA_NEW(&canvas->gpu.arena, PassRun, count),
                       .results = ARENA_NEW(&canvas->gpu.arena, PassResult, count),
                       .steps_done = INFINITY};
    for (size_t i = 0; i < count; i++) {
        if (!make_targets(run, i, diag))
            return false;
    }
    bool ok = true;
    for (size_t i = 0; i < count; i++)
        ok &= make_material(run, i, scene, diag);
    return ok;
}

static void clear_pass(const PassRun *state) {
    target_clear(&state->targets[state->latest], (const float[4]){0});
}

// Each step starts from zero, so a pixel that the shader discards does not depend on what was
// drawn before.
static void draw_step(PassesRun *run, const Scene *scene) {
    for (size_t i = 0; i < run->passes->list.count; i++) {
        const Pass *pass = &run->passes->list.items[i];
        PassRun *state = &run->runs[i];
        Supplies supplies;
        supplies_init(&supplies, scene, pass->width, pass->height);
        state->latest ^= pass->reads_itself;
        clear_pass(state);
        material_apply(&state->material, &supplies, scene->time);
        vertex_array_draw(&state->vertices, GL_TRIANGLE_STRIP, 4);
        Inspector inspector = run->canvas->inspector;
        if (inspector.look)
            inspector.look(inspector.context, &pass->shaders, &state->targets[state->latest]);
        run->results[i].latest = &state->targets[state->latest].color;
        texture_update_mipmaps(run->results[i].latest);
    }
}

void passes_update(PassesRun *run, const Scene *scene) {
    if (!run->passes->has_feedback) {
        draw_step(run, scene);
        return;
    }
    double steps_wanted = fmax(scene->frame, 0) + 1;
    if (run->steps_done > steps_wanted) {
        for (size_t i = 0; i < run->passes->list.count; i++) {
            clear_pass(&run->runs[i]);
            texture_update_mipmaps(run->results[i].latest);
        }
        run->steps_done = 0;
    }
    while (run->steps_done < steps_wanted) {
        Scene step = scene_at(scene->stage, run->steps_done / scene->stage->fps);
        draw_step(run, &step);
        if (++run->steps_done < steps_wanted) {
            gl.Finish();
            run->canvas->on_step(run->canvas->step_context);
        }
    }
}
