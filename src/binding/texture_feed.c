#include "binding/texture_feed.h"

// Loading the job has made sure that there is such a pass.
static PassResult *find_pass(const MaterialSetup *setup, const char *name) {
    PassResult *pass = setup->passes;
    while (pass->name && !string_equals(pass->name, name))
        pass++;
    return pass;
}

bool texture_feed_has_pass(const MaterialSetup *setup, const char *name) {
    return find_pass(setup, name)->name != NULL;
}

const char *texture_feed_misfit(const UniformSpec *spec, const GlslType *type) {
    PictureShape shape = spec->picture.shape;
    if (!type->texture_target)
        return "but this is a texture";
    if (spec->kind != SPEC_PICTURE && shape == SHAPE_CUBE)
        return type->id == GL_SAMPLER_CUBE ? NULL : "but this pass needs a samplerCube";
    if (spec->kind != SPEC_PICTURE)
        return type->id == GL_SAMPLER_2D ? NULL
               : spec->kind == SPEC_PASS ? "but this pass needs a sampler2D"
                                         : "but this builtin needs a sampler2D";
    if (type->texture_target == GL_TEXTURE_2D)
        return shape == SHAPE_FLAT ? NULL : "which takes one picture";
    if (type->texture_target == GL_TEXTURE_CUBE_MAP)
        return shape == SHAPE_CUBE ? NULL : "which takes {\"cube\": [six paths]}";
    return shape == SHAPE_SLICES ? NULL : "which takes {\"slices\": [paths]} or a noise volume";
}

static TextureForm form_of(const UniformSpec *spec, const GlslType *type, Sampling sampling,
                           const MaterialSetup *setup) {
    const Picture *picture = &spec->picture;
    // GL defines a cube's faces top row first, and noise has no way up.
    bool has_way_up = picture->kind == PICTURE_FILES && picture->shape != SHAPE_CUBE;
    TextureForm form = {.target = type->texture_target,
                        .has_mipmaps = sampling.mipmaps,
                        .bottom_first = (has_way_up && setup->bottom_first) != spec->flip_y};
    if (type->is_shadow) {
        form.format = GL_DEPTH_COMPONENT32F;
    } else if (type->scalar != SCALAR_FLOAT) {
        form.format = type->scalar == SCALAR_INT ? GL_RGBA8I : GL_RGBA8UI;
    } else {
        form.premultiply =
            picture->kind != PICTURE_NOISE && material_spec_premultiplies(setup->spec);
        form.format = form.premultiply || picture->depth > 8 ? GL_RGBA32F : GL_RGBA8;
    }
    return form;
}

static bool make_copy(TextureFeed *feed, const Target *from, Sampling sampling,
                      const MaterialSetup *setup, Diag *diag) {
    Gpu *gpu = setup->textures->gpu;
    Target *copy = ARENA_NEW(&gpu->arena, Target, 1);
    feed->copy = copy;
    feed->texture = &copy->colors[0];
    feed->copier = setup->copier;
    return target_init(copy, gpu,
                       (TargetSettings){from->colors[0].width, from->colors[0].height, GL_RGBA32F,
                                        .has_mipmaps = sampling.mipmaps},
                       diag);
}

// A pass is drawn bottom row first, as all of GL is.
static bool use_pass(TextureFeed *feed, const UniformSpec *spec, Sampling sampling,
                     const MaterialSetup *setup, Diag *diag) {
    PassResult *pass = find_pass(setup, spec->text);
    feed->kind = FEED_PASS;
    feed->pass = pass;
    feed->output = outputs_choose(pass->outputs, spec->output);
    if (feed->output == pass->outputs->count)
        return field_error(diag, spec->field,
                           "the pass \"%s\" writes no output \"%s\"; it writes %s", pass->name,
                           spec->output, outputs_list(&diag->arena, pass->outputs));
    pass->is_read[feed->output] |= !spec->reads_depth;
    bool is_turned = !setup->bottom_first && !spec->is_as_drawn;
    feed->changes.flips = spec->picture.shape == SHAPE_FLAT && is_turned != spec->flip_y;
    return (!feed->changes.flips && !feed->reads_depth) ||
           make_copy(feed, pass->latest, sampling, setup, diag);
}

// Only a layer that covers the picture has texture coordinates that match it. The others look
// through at gl_FragCoord.
static bool use_under(TextureFeed *feed, const UniformSpec *spec, Sampling sampling,
                      const MaterialSetup *setup, Diag *diag) {
    const ProgramRequest *request = &setup->spec->source->request;
    feed->kind = FEED_UNDER;
    feed->under = setup->under;
    feed->changes =
        (CopyChanges){.flips = (setup->spec->covers_target && !setup->bottom_first) != spec->flip_y,
                      .divides_by_alpha = !spec->reads_depth && !request->is_premultiplied &&
                                          !request->keeps_stored};
    return make_copy(feed, setup->under, sampling, setup, diag);
}

static void use_keyboard(TextureFeed *feed, Gpu *gpu) {
    Texture *keys = ARENA_NEW(&gpu->arena, Texture, 1);
    *keys =
        (Texture){GL_TEXTURE_2D, GL_RGBA8, KEY_CODES, KEY_ROWS, .slices = 1, .has_mipmaps = true};
    texture_allocate(keys, gpu);
    feed->kind = FEED_KEYBOARD;
    feed->texture = keys;
}

bool texture_feed_init(TextureFeed *feed, const UniformSpec *spec, const GlslType *type,
                       const MaterialSetup *setup, Diag *diag) {
    Sampling sampling = material_spec_sampling(setup->spec, spec);
    // GL cannot blend the texels of an integer texture.
    if (type->scalar != SCALAR_FLOAT)
        sampling.filter = FILTER_NEAREST;
    sampling.mipmaps &= type->scalar == SCALAR_FLOAT && !type->is_shadow;
    sampling.compares = type->is_shadow;
    *feed = (TextureFeed){.sampler = sampler_create(setup->textures->gpu, sampling),
                          .reads_depth = spec->reads_depth};
    if (spec->kind == SPEC_PASS)
        return use_pass(feed, spec, sampling, setup, diag);
    if (spec->kind == SPEC_UNDER)
        return use_under(feed, spec, sampling, setup, diag);
    if (spec->kind == SPEC_KEYBOARD) {
        use_keyboard(feed, setup->textures->gpu);
        return true;
    }
    Picture picture = spec->picture;
    picture.job_key = picture.kind == PICTURE_NOISE ? setup->job_key : 0;
    picture.clock = setup->clock;
    feed->cache = setup->textures;
    feed->texture =
        texture_cache_get(setup->textures, &picture, form_of(spec, type, sampling, setup), diag);
    return feed->texture != NULL;
}

// The sampler itself may have been dropped, so this asks no binding.
bool texture_feed_size(const UniformSpec *spec, const MaterialSetup *setup, double size[3]) {
    UniformSpecKind kind = spec ? spec->kind : SPEC_NUMBERS;
    const Builtin *builtin =
        kind == SPEC_BUILTIN ? builtins_find(setup->builtins, spec->text) : NULL;
    const Texture *texture = kind == SPEC_PASS    ? &find_pass(setup, spec->text)->latest->colors[0]
                             : kind == SPEC_UNDER ? &setup->under->colors[0]
                             : builtin            ? builtin->texture
                                                  : NULL;
    Texture stand_in = {.width = KEY_CODES, .height = KEY_ROWS};
    if (kind == SPEC_PICTURE)
        stand_in = (Texture){.width = spec->picture.width, .height = spec->picture.height};
    if (kind == SPEC_KEYBOARD || (kind == SPEC_PICTURE && !spec->is_empty))
        texture = &stand_in;
    size[0] = texture ? texture->width : 0;
    size[1] = texture ? texture->height : 0;
    size[2] = !texture ? 0 : spec->picture.shape == SHAPE_SLICES ? spec->picture.slices : 1;
    return texture != NULL;
}

static void press_keys(const Texture *texture, const Scene *scene) {
    bool state[KEY_ROWS][KEY_CODES];
    uint8_t texels[KEY_ROWS * KEY_CODES][4] = {0};
    keyboard_state(&scene->setup->keyboard, scene->time, scene->setup->fps, state);
    for (size_t i = 0; i < COUNT_OF(texels); i++) {
        texels[i][0] = state[i / KEY_CODES][i % KEY_CODES] ? UINT8_MAX : 0;
        texels[i][3] = UINT8_MAX;
    }
    texture_upload(texture, &(Image){KEY_CODES, KEY_ROWS, 8, .pixels = texels[0]}, (Upload){0});
}

static const Texture *drawn_texture(const TextureFeed *feed) {
    const Target *target = feed->pass ? feed->pass->latest : feed->under;
    return feed->reads_depth ? &target->depth : &target->colors[feed->output];
}

void texture_feed_refresh(const TextureFeed *feed, const Scene *scene) {
    if (feed->cache)
        texture_cache_refresh(feed->cache, feed->texture, scene);
    if (feed->kind == FEED_KEYBOARD)
        press_keys(feed->texture, scene);
    else if (feed->copy)
        copier_copy(feed->copier, drawn_texture(feed), feed->copy, feed->changes);
    else
        return;
    texture_update_mipmaps(feed->texture);
}

void texture_feed_bind(const TextureFeed *feed, const Builtins *builtins, int unit) {
    const Builtin *builtin = &builtins->items[feed->builtin];
    if (feed->kind == FEED_BUILTIN)
        texture_bind(builtin->texture, builtin->sampler, unit);
    else
        texture_bind(feed->texture ? feed->texture : drawn_texture(feed), feed->sampler, unit);
}
