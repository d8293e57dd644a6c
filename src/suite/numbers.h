// Raw numbers from a job: the values of its expressions, and of the probes that ask for one.
#pragma once

#include "suite/frame_check.h"

typedef enum NumberKind { NUMBER_FLOAT = 1, NUMBER_INT, NUMBER_BOOL, NUMBER_UINT } NumberKind;

// A GLSL scalar, vector or matrix.
typedef struct Numbers {
    NumberKind kind;
    size_t columns, rows;
    double items[MOST_COMPONENTS];
} Numbers;

// Such as "uvec3".
const char *numbers_type_name(const Numbers *numbers, Arena *arena);

// The shortest text that reads back as that component.
const char *numbers_spell(const Numbers *numbers, size_t index, Arena *arena);

// One for each of the job's expectations, from a renderer of 16 bits. NULL after reporting why not.
const Numbers *numbers_evaluate(Renderer *renderer, Arena *arena, Diag *diag);

// They add what fails to the check's verdict, and are false if nothing could be drawn.
bool numbers_check_expectations(FrameCheck *check, RenderContext *render_context);
bool numbers_check_probes(FrameCheck *check, RenderContext *render_context);
