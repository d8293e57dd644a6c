#include "import/bare_shader.h"

#include "base/path.h"
#include "material/short_forms.h"

bool bare_shader_is(const char *path) {
    return path_is_fragment_shader(path) || path_is_vertex_shader(path);
}

bool bare_shader_to_job(Reader *reader, const Source *shader, Value *job) {
    if (path_is_vertex_shader(shader->path))
        return diag_error(reader->diag, IN_FILE(shader->path),
                          "this is a vertex shader; give its fragment shader, which takes the "
                          "vertex shader of the same name when it needs one");
    Arena *arena = reader->arena;
    const Value origin = {.source = shader};
    Value layer = value_empty(VALUE_OBJECT, &origin);
    Value layers = value_empty(VALUE_LIST, &origin);
    *job = value_empty(VALUE_OBJECT, &origin);
    value_append(arena, &layer, "type", value_string("shader", &origin));
    value_append(arena, &layer, "fragment", value_string(path_name(shader->path), &origin));
    value_append(arena, &layers, NULL, layer);
    value_append(arena, job, "layers", layers);
    return true;
}
