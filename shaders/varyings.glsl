// What every built-in vertex shader hands to the fragment shader.
#pragma once

#ifdef GLBAKE_VERTEX
out vec4 v_color; // straight alpha
out vec2 v_texcoord;
out vec3 v_normal;   // in the world
out vec4 v_position; // in the world
#else

// Your own vertex shader need not write them all.
#ifdef GLBAKE_NO_COLOR
uniform vec4 glbake_color;
#define v_color glbake_color
#else
in vec4 v_color;
#endif

#ifndef GLBAKE_NO_TEXCOORD
in vec2 v_texcoord;
#elif defined(GLBAKE_TEXTURED)
#error to show the texture, the vertex shader must write a vec2 called v_texcoord
#endif

#ifndef GLBAKE_NO_NORMAL
in vec3 v_normal;
#endif

#ifdef GLBAKE_NO_POSITION
#define v_position vec4(0.0, 0.0, 0.0, 1.0)
#else
in vec4 v_position;
#endif

// A straight colour in the form that blending works on.
vec4 premultiplied(vec4 color) {
#ifdef GLBAKE_STORED
    return color;
#else
    return vec4(color.rgb * color.a, color.a);
#endif
}
#endif
