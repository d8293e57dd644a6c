#include "material/parameters.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// The numbers are read from the file, as a label may hold what looks like a comment.
static bool read_fields(const SourceLine *line, Span rest, Arena *arena, Parameter *out) {
    Span name = span_take_token(&rest);
    const char *start = line->source->bytes + line->offset;
    const char *label = strchr(arena_copy(arena, start, strcspn(start, "\r\n")), '"');
    char *at = label ? strchr(label + 1, '"') : NULL;
    if (!span_is_word(name) || !at)
        return false;
    out->name = arena_copy(arena, name.text, name.length);
    double *numbers[] = {&out->initial, &out->min, &out->max};
    at++;
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        const char *before = at;
        *numbers[i] = strtod(before, &at);
        if (at == before || !isfinite(*numbers[i]))
            return false;
    }
    return true;
}

Truth parameter_read(const SourceLine *line, const char *pragma, Arena *arena, Parameter *out) {
    Span directive;
    Span rest;
    if (!line_directive(line, &directive, &rest) || !span_is(directive, "pragma") ||
        !span_is(span_take_token(&rest), pragma))
        return TRUTH_NO;
    return read_fields(line, rest, arena, out) ? TRUTH_YES : TRUTH_UNKNOWN;
}

void parameters_declare(Parameters *all, Parameter parameter, Arena *arena) {
    Parameter *kept = name_map_find(&all->by_name, span_of(parameter.name));
    if (!kept) {
        kept = ARENA_NEW(arena, Parameter, 1);
        name_map_set(arena, &all->by_name, span_of(parameter.name), kept);
        *LIST_PUSH(arena, &all->list) = kept;
    }
    *kept = parameter;
}

static bool check_range(const UniformSpec *given, const Parameter *parameter, Diag *diag) {
    double least = parameter->initial;
    double most = parameter->initial;
    if (given && given->kind == SPEC_NUMBERS)
        track_bounds(&given->track, 0, &least, &most);
    // Some shaders have a default outside their own range.
    return !given || given->range ||
           (least >= fmin(parameter->min, parameter->initial) &&
            most <= fmax(parameter->max, parameter->initial)) ||
           field_error(diag, given->field, "the shader gives \"%s\" a range from %g to %g",
                       parameter->name, parameter->min, parameter->max);
}

static void add_default(MaterialSpec *spec, const Parameter *parameter, Arena *arena) {
    static const double start = 0;
    double *number = ARENA_NEW(arena, double, 1);
    *number = parameter->initial;
    UniformSpec uniform = uniform_spec_start(parameter->name, spec->field, SPEC_NUMBERS);
    uniform.track = (Track){1, 1, &start, number, .cycles = 1, .min = -INFINITY, .max = INFINITY};
    *LIST_PUSH(arena, &spec->defaults) = uniform;
}

bool parameters_apply(MaterialSpec *spec, Reader *reader) {
    const char *pragma = spec->host->parameter_pragma;
    const Preprocessor *preprocessor = &spec->source->stages[STAGE_FRAGMENT].preprocessor;
    Parameters all = {0};
    bool ok = true;
    // Dead lines count: one file holds both stages, and the host reads it before it is compiled.
    for (size_t i = 0; pragma && i < preprocessor->lines.count; i++) {
        const SourceLine *line = preprocessor->lines.items[i].line;
        Parameter parameter;
        Truth is_read = parameter_read(line, pragma, reader->arena, &parameter);
        if (is_read == TRUTH_UNKNOWN) {
            field_warning(
                reader->diag,
                field_root(&(Value){.source = line->source, .offset = (uint32_t)line->offset}),
                "ignored, as it is not #pragma %s NAME \"LABEL\" DEFAULT MIN MAX", pragma);
        } else if (is_read == TRUTH_YES) {
            parameters_declare(&all, parameter, reader->arena);
        }
    }
    for (size_t i = 0; i < all.list.count; i++) {
        const Parameter *each = all.list.items[i];
        add_default(spec, each, reader->arena);
        ok &= check_range(uniform_specs_find(&spec->uniforms, each->name), each, reader->diag);
    }
    return ok;
}
