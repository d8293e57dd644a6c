// One particle of an effect, at one moment, as four vertices. No GL.
#pragma once

#include "layers/particles.h"

// shaders/particles_varyings.glsl says what each number is.
typedef struct EffectVertex {
    float clip[4], position[3], color[4], cell[2], life[4], look[4], pattern[4], light[4], bulge[2];
} EffectVertex;

// What all the particles of a layer share in one frame.
typedef struct EffectFrame {
    const ParticlesLayer *layer;
    const Scene *scene;
    Emitter emitter;
    double size[2];
    vec4 colors[2];
    vec3 origin, light;
    vec3 right, up, toward; // the plane of an unturned quad, and its normal
    mat4 view_projection;
} EffectFrame;

void effect_frame_init(EffectFrame *frame, const ParticlesLayer *layer, const Scene *scene);

// `copy` is 0 for the particle itself, and counts back along its trail. False if nothing shows.
bool effect_quad(const EffectFrame *frame, const Particle *particle, double age, int copy,
                 EffectVertex corners[CORNERS]);
