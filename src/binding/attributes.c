#include "binding/material.h"

#include <string.h>
#include <strings.h>

#define USUAL_PREFIX "a_"

// "attributes" may leave off the prefix and ignore case. Unasked, only a_texcoord is let off.
static const VertexFeed *feed_by_name(const VertexArray *array, const char *name, bool is_mapped) {
    const VertexFeed *near = NULL;
    for (size_t i = 0; i < array->feeds.count; i++) {
        const VertexFeed *feed = &array->feeds.items[i];
        const char *own = feed->attribute.name;
        if (string_equals(own, name))
            return feed;
        if (!own || !string_starts_with(own, USUAL_PREFIX))
            continue;
        bool may_differ = is_mapped || strcasecmp(own, "a_texcoord") == 0;
        if (!near && may_differ &&
            (strcasecmp(own, name) == 0 ||
             (is_mapped && strcasecmp(own + strlen(USUAL_PREFIX), name) == 0)))
            near = feed;
    }
    return near;
}

static const VertexFeed *feed_by_location(const VertexArray *array, int location) {
    for (size_t i = 0; i < array->feeds.count; i++) {
        if (array->feeds.items[i].attribute.location == location)
            return &array->feeds.items[i];
    }
    return NULL;
}

static const char *list_feeds(const VertexArray *array) {
    Text list = {0};
    for (size_t i = 0; i < array->feeds.count; i++) {
        const VertexAttribute *attribute = &array->feeds.items[i].attribute;
        text_add(&list, i ? ", " : "");
        if (attribute->name)
            text_add(&list, attribute->name);
        else
            text_format(&list, "location %d", attribute->location);
    }
    return text_move(&list, &array->gpu->arena);
}

// The name that "attributes" gives this input, or NULL.
static const char *mapped_name(Field attributes, const char *input) {
    const Value *map = attributes.value;
    for (uint32_t i = 0; map && i < map->count; i++) {
        if (map->items[i].kind == VALUE_STRING && string_equals(map->items[i].key, input))
            return map->items[i].string;
    }
    return NULL;
}

static bool check_map(const MaterialSpec *spec, const VertexArray *array, Diag *diag) {
    const Value *map = spec->attributes.value;
    bool ok = true;
    for (uint32_t i = 0; map && i < map->count; i++) {
        if (map->items[i].kind == VALUE_STRING && !feed_by_name(array, map->items[i].string, true))
            ok = field_error(diag, field_item(&array->gpu->arena, spec->attributes, i),
                             "the layer has no attribute \"%s\"; it has %s", map->items[i].string,
                             list_feeds(array));
    }
    return ok;
}

// A matrix takes one location for each column, which a layout may name as NAME[0] and so on.
static bool link_column(const MaterialSpec *spec, VertexArray *array, const ProgramInput *input,
                        int column, Diag *diag) {
    const char *mapped = mapped_name(spec->attributes, input->name);
    const VertexFeed *feed = NULL;
    if (input->type->columns == 1)
        feed = feed_by_name(array, mapped ? mapped : input->name, mapped != NULL);
    else
        feed = feed_by_name(array, arena_format(&array->gpu->arena, "%s[%d]", input->name, column),
                            false);
    if (!feed && spec->vertex && input->location >= 0)
        feed = feed_by_location(array, input->location + column);
    const char *by_host = mapped_name(spec->host->attributes, input->name);
    if (!feed && by_host && input->type->columns == 1)
        feed = feed_by_name(array, by_host, true);
    Place place = program_source_place(spec->source, input->name);
    if (!feed && input->type->columns > 1)
        return diag_error(diag, place,
                          "nothing feeds column %d of the attribute \"%s\"; in a mesh's layout, "
                          "name it \"%s[%d]\"",
                          column, input->name, input->name, column);
    if (!feed)
        return diag_error(diag, place,
                          "nothing feeds the attribute \"%s\"; the layer has %s, and "
                          "\"attributes\" maps your names to those",
                          input->name, list_feeds(array));
    bool is_integer = input->type->scalar != SCALAR_FLOAT;
    if (is_integer && !vertex_type_is_integer(feed->attribute.type))
        return diag_error(diag, place, "the attribute \"%s\" is of type %s, but its data is %s",
                          input->name, input->type->name, vertex_type_names[feed->attribute.type]);
    if (input->need != NEED_DROPPED)
        vertex_array_link(array, feed, (GLuint)(input->location + column), is_integer);
    return true;
}

bool material_link_attributes(const Material *material, const MaterialSpec *spec,
                              VertexArray *array, Diag *diag) {
    if (!check_map(spec, array, diag))
        return false;
    bool ok = true;
    for (size_t i = 0; i < material->program.inputs.count; i++) {
        const ProgramInput *input = &material->program.inputs.items[i];
        Diag faults = {0};
        for (int column = 0; !faults.errors && column < input->type->columns; column++)
            link_column(spec, array, input, column, &faults);
        ok &= material_weigh_faults(input->need, &faults, diag);
    }
    return ok;
}
