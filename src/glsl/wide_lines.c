#include "glsl/wide_lines.h"

#define DECLARATIONS(way)                                                                          \
    "uniform highp vec4 " LINE_STEP_UNIFORM ";flat " way " highp vec3 glbake_line_end;" way        \
    " highp vec3 glbake_on_line;"

bool wide_lines_are_possible(GlslVersion version) {
    return glsl_version_has_in_out(version);
}

// The way from one end to a point on the line is found with no division, so an end behind the
// camera does no harm. No function is called, since the shader may have hidden its name.
void wide_lines_add(ShaderStage stage, MainText *main) {
    if (stage == STAGE_VERTEX) {
        text_add(&main->top, DECLARATIONS("out"));
        text_add(&main->end, "glbake_line_end=glbake_on_line=gl_Position.xyw;"
                             "gl_Position.xy+=" LINE_STEP_UNIFORM ".xy*gl_Position.w;");
        return;
    }
    text_add(&main->top, DECLARATIONS("in"));
    text_add(&main->start,
             "highp vec2 glbake_way="
             "glbake_on_line.xy*glbake_line_end.z-glbake_line_end.xy*glbake_on_line.z;"
             "if((glbake_way.x<0.0?-glbake_way.x:glbake_way.x)*" LINE_STEP_UNIFORM ".z+"
             "(glbake_way.y<0.0?-glbake_way.y:glbake_way.y)*" LINE_STEP_UNIFORM ".w<0.0)discard;");
}
