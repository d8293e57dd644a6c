// Uniforms whose default and range a shader declares in a #pragma of its host's.
#pragma once

#include "material/material_spec.h"

typedef struct Parameter {
    const char *name;
    double initial, min, max;
} Parameter;

typedef struct Parameters {
    LIST(Parameter *) list;
    NameMap by_name;
} Parameters;

// As in RetroArch, the last declaration of a name counts.
void parameters_declare(Parameters *all, Parameter parameter, Arena *arena);

// Whether the line is `#pragma PRAGMA NAME "LABEL" DEFAULT MIN MAX`; unknown if it only starts so.
Truth parameter_read(const SourceLine *line, const char *pragma, Arena *arena, Parameter *out);

// Adds the defaults, and checks the job's values against the ranges.
bool parameters_apply(MaterialSpec *spec, Reader *reader);
