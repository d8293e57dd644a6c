// Lines wider than the driver draws, which on some is one pixel. GL widens a line that is nearer
// level by repeating it up and down, and any other by repeating it sideways. So glbake draws all
// the lines again for each step either way, and the added code keeps those that belong to the step.
#pragma once

#include "glsl/edits.h"

// A vec4: the step in clip space, then weights for a line's run and rise. The line is kept if their
// weighted sum is not negative. All zero, it changes nothing.
#define LINE_STEP_UNIFORM "glbake_line_step"

// The code needs `flat`.
bool wide_lines_are_possible(GlslVersion version);

// Call it last for the vertex stage, once gl_Position is final.
void wide_lines_add(ShaderStage stage, MainText *main);
