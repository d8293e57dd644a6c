#include "layers/host_passes.h"

#include "base/limits.h"
#include "glsl/comments.h"

#include <stdlib.h>
#include <string.h>

// The pass that draws the layer for a background or a post pass.
#define SCENE_PASS "scene"

typedef struct Plan {
    Layer *layer;
    Arena *arena;
    NameMap tested, defined; // macros
    LIST(Pass) passes;
} Plan;

// Dead lines count too: a pass is asked for by an #if that is false until the pass is made.
static void find_macros(Plan *plan) {
    const Preprocessor *preprocessor =
        &plan->layer->shaders.source->stages[STAGE_FRAGMENT].preprocessor;
    for (size_t i = 0; i < preprocessor->lines.count; i++) {
        Span name;
        Span rest;
        if (!line_directive(preprocessor->lines.items[i].line, &name, &rest))
            continue;
        if (span_is(name, "define"))
            name_map_set(plan->arena, &plan->defined, span_take_token(&rest), plan);
        for (Span word; directive_is_conditional(name) && (word = span_take_token(&rest)).length;)
            name_map_set(plan->arena, &plan->tested, word, plan);
    }
}

static const char *numbered(Arena *arena, const char *pattern, int number) {
    const char *mark = pattern ? strchr(pattern, '#') : NULL;
    return mark ? arena_format(arena, "%.*s%d%s", (int)(mark - pattern), pattern, number, mark + 1)
                : pattern;
}

// Not if the job has taken it in hand, by defining the macro or by feeding the sampler.
static bool is_wanted(const Plan *plan, const char *macro, const char *uniform) {
    return name_map_find(&plan->tested, span_of(macro)) &&
           !name_map_find(&plan->defined, span_of(macro)) &&
           !(uniform && uniform_specs_find(&plan->layer->shaders.uniforms, uniform));
}

static Pass *add_pass(Plan *plan, const char *name, const char *macro) {
    Pass *pass = LIST_PUSH(plan->arena, &plan->passes);
    *pass = (Pass){.shaders = {.field = plan->layer->field, .pass_macro = macro},
                   .name = name,
                   .scale = 1,
                   .is_hosts = true};
    return pass;
}

static UniformSpec *read_pass(const Plan *plan, const char *uniform, const char *pass,
                              TextureWrap wrap) {
    UniformSpec *spec = LIST_PUSH(plan->arena, &plan->layer->shaders.defaults);
    *spec = uniform_spec_start(uniform, plan->layer->field, SPEC_PASS);
    spec->text = pass;
    spec->wrap = (int)wrap;
    spec->is_as_drawn = true;
    return spec;
}

static void add_buffers(Plan *plan, const HostPass *kind) {
    const Code *code = &plan->layer->shaders.source->stages[STAGE_FRAGMENT].code;
    for (int number = 0; number < (strchr(kind->macro, '#') ? LIMIT_PASSES : 1); number++) {
        const char *macro = numbered(plan->arena, kind->macro, number);
        const char *uniform = numbered(plan->arena, kind->uniform, number);
        if (!is_wanted(plan, macro, uniform))
            continue;
        Pass *pass = add_pass(plan, macro, macro);
        double numbers[2];
        int count = comment_size(code, span_of(uniform), numbers);
        if (count == 1 && numbers[0] > 0)
            pass->scale = numbers[0];
        else if (count == 2 && numbers[0] > 0 && numbers[1] > 0)
            memcpy(pass->size, numbers, sizeof numbers);
        read_pass(plan, uniform, macro, kind->wrap);
    }
}

static const HostPass *find_wanted(const Plan *plan, PassRole role) {
    const Host *host = plan->layer->shaders.host;
    for (size_t i = 0; i < host->passes.count; i++) {
        const HostPass *kind = &host->passes.items[i];
        if (kind->role == role && is_wanted(plan, kind->macro, kind->uniform))
            return kind;
    }
    return NULL;
}

// The layer is then drawn into a pass, and the last pass stands in for it.
static void add_scene(Plan *plan) {
    Layer *layer = plan->layer;
    const HostPass *background =
        layer->type->writes_depth ? find_wanted(plan, ROLE_BACKGROUND) : NULL;
    const HostPass *post = find_wanted(plan, ROLE_POST);
    if (!background && !post)
        return;
    if (background)
        add_pass(plan, background->macro, background->macro);
    if (background && background->uniform)
        read_pass(plan, background->uniform, background->macro, background->wrap);
    Pass *scene = add_pass(plan, SCENE_PASS, NULL);
    scene->geometry = scene->blend = true;
    scene->format = PASS_RGBA8;
    scene->over = background ? background->macro : NULL;
    if (post) {
        add_pass(plan, post->macro, post->macro);
        read_pass(plan, post->uniform, SCENE_PASS, post->wrap);
    }
    if (post && post->depth_uniform)
        read_pass(plan, post->depth_uniform, SCENE_PASS, WRAP_CLAMP)->reads_depth = true;
    if (!layer->output.field.value)
        layer->output = (LayerOutput){post ? post->macro : SCENE_PASS, NULL, layer->field};
}

bool host_passes_add(Layer *layer, Load *load) {
    const Host *host = layer->shaders.host;
    if (!host->passes.count || !layer->shaders.fragment)
        return true;
    Plan plan = {.layer = layer, .arena = load->reader->arena};
    find_macros(&plan);
    for (size_t i = 0; i < layer->passes.count; i++)
        *LIST_PUSH(plan.arena, &plan.passes) = layer->passes.items[i];
    for (size_t i = 0; i < host->passes.count; i++) {
        if (host->passes.items[i].role == ROLE_BUFFER)
            add_buffers(&plan, &host->passes.items[i]);
    }
    add_scene(&plan);
    layer->passes.items = plan.passes.items;
    layer->passes.count = plan.passes.count > LIMIT_PASSES ? 0 : plan.passes.count;
    return plan.passes.count <= LIMIT_PASSES ||
           field_error(load->reader->diag, layer->field,
                       "with those of its host it has %zu passes; the limit is %d",
                       plan.passes.count, LIMIT_PASSES);
}
