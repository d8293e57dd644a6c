#include "layers/bare_3d.h"

#include "glsl/varyings.h"

#include <string.h>
#include <strings.h>

size_t bare_3d_layer_size(const LayerType *type) {
    return (type == &shader_layer ? &icosphere_layer : type)->layer_size;
}

static bool uses_attribute(const MaterialSpec *spec, const char *attribute) {
    const Code *vertex = &spec->source->stages[STAGE_VERTEX].code;
    const Value *names = spec->host->attributes.value;
    bool is_used = code_uses(vertex, span_of(attribute));
    for (uint32_t i = 0; names && i < names->count; i++) {
        Span name = span_of(names->items[i].key);
        is_used |= string_equals(names->items[i].string, attribute) &&
                   code_find(vertex, STORAGE_IN, name) && code_uses(vertex, name);
    }
    return is_used;
}

static bool uses_camera(const MaterialSpec *spec, Arena *arena) {
    static const char *const matrices[] = {"mvp", "projection", NULL};
    const Code *vertex = &spec->source->stages[STAGE_VERTEX].code;
    Field uniforms = spec->host->uniforms;
    bool is_used =
        code_uses(vertex, span_of("glbake_mvp")) || code_uses(vertex, span_of("glbake_projection"));
    for (uint32_t i = 0; uniforms.value && i < uniforms.value->count; i++) {
        Field uniform = field_item(arena, uniforms, i);
        const Value *builtin = uniform.value->kind == VALUE_OBJECT
                                   ? field_member(arena, uniform, "builtin").value
                                   : NULL;
        is_used |= builtin && builtin->kind == VALUE_STRING &&
                   span_is_any(span_of(builtin->string), matrices) &&
                   code_uses(vertex, span_of(uniform.value->key));
    }
    return is_used;
}

bool bare_3d_is_wanted(const Layer *layer, const Load *load) {
    const MaterialSpec *spec = &layer->shaders;
    Arena *arena = load->reader->arena;
    const Value *type = field_member(arena, layer->field, "type").value;
    // Only the importer of a bare shader gives a type whose place is the shader's file. A host
    // that keeps both stages in one file draws on a canvas.
    if (layer->type != &shader_layer || type->source != spec->fragment || layer->passes.count ||
        spec->host->vertex_phrase)
        return false;
    // Under its usual name, the normal is also a canvas's.
    const Code *fragment = &spec->source->stages[STAGE_FRAGMENT].code;
    if (!spec->vertex)
        return varyings_reads_normal(fragment, &spec->host->language.varyings) &&
               !varyings_reads_normal(fragment, &(VaryingNames){0});
    // A filter's vertex shader has matrices too, but only to place its picture.
    return uses_attribute(spec, "a_normal") || uses_attribute(spec, "a_tangent") ||
           (!load->given_pictures.count && uses_camera(spec, arena));
}

bool bare_3d_make_icosphere(Layer *layer, Load *load) {
    Arena *arena = load->reader->arena;
    Value *keys = ARENA_NEW(arena, Value, 1);
    *keys = value_empty(VALUE_OBJECT, layer->field.value);
    for (uint32_t i = 0; i < layer->field.value->count; i++)
        value_append(arena, keys, layer->field.value->items[i].key, layer->field.value->items[i]);
    value_append(arena, keys, "subdivisions", value_string("16", keys));
    value_append(arena, keys, "mapping", value_string("equirect", keys));
    Field field = layer->field;
    field.value = keys;
    const Source *vertex = layer->shaders.vertex;
    memset(layer, 0, icosphere_layer.layer_size);
    layer->type = &icosphere_layer;
    layer->field = layer->shaders.field = field;
    load->needs_depth = true;
    bool ok = param_read_table(load->reader, field, icosphere_layer.table, layer);
    layer->shaders.vertex = vertex;
    return ok;
}
