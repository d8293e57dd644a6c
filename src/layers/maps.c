#include "layers/maps.h"

#include "layers/group.h"

static bool is_never_visible(const Layer *layer) {
    return track_is_always(&layer->visible, 0, 0) ||
           (layer->group && is_never_visible(&layer->group->layer));
}

static const char *objection(const Layer *layer, Arena *arena) {
    if (!layer->type->gives_maps)
        return arena_format(arena, "a %s layer has no shape to take them from",
                            layer->type->table->name);
    if (material_spec_is_users(&layer->shaders) || layer->passes.count)
        return "only the built-in shaders draw them";
    if (layer->blend_mode == BLEND_MULTIPLY || layer->blend_mode == BLEND_REPLACE)
        return "its \"blend_mode\" is not normal, add or screen";
    return NULL;
}

bool layer_load_maps(Layer *layer, Load *load) {
    if (!load->setup->maps || is_never_visible(layer))
        return true;
    Arena *arena = load->reader->arena;
    const char *why = objection(layer, arena);
    if (why)
        return field_error(
            load->reader->diag, layer->field,
            "%s cannot give maps, since %s; hide it, or bake it without --maps",
            layer->name ? arena_format(arena, "the layer \"%s\"", layer->name) : "this layer", why);
    material_spec_define(&layer->shaders, "GLBAKE_MAPS");
    return true;
}

void layer_add_map_builtins(const Layer *layer, const Scene *scene, const Builtins *next,
                            Builtins *builtins) {
    builtins_set_number(builtins, "channel", scene->channel);
    builtins_set_number(builtins, "adds_light", layer->blend_mode != BLEND_NORMAL);
    builtins_set(builtins, "to_view", (const float *)scene->to_view, 16);
    builtins_set_normal_matrix(builtins, "normal_to_view", (vec4 *)scene->to_view);
    builtins_set(builtins, "next_mvp", builtins_find(next, "mvp")->numbers, 16);
}

BlendMode layer_blend_mode(const Layer *layer, Channel channel) {
    return channel == CHANNEL_COLOR || channel == CHANNEL_EMISSIVE ? layer->blend_mode
                                                                   : BLEND_NORMAL;
}
