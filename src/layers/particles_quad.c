#include "layers/particles_quad.h"

#include "base/random.h"

#include <sys/param.h>

// Corners go on a grid that every rasterizer holds exactly, so that all draw the same triangles.
#define STEPS_IN_A_SAMPLE 32

// A thinner shape would fall between samples and twinkle, so it is widened and dimmed instead.
#define LEAST_HALF_WIDTH 1.0F

// In the world. The sides run from the centre to the middle of the right and top edges.
typedef struct Quad {
    vec3 center, sides[2];
    float half[2]; // the sides' lengths; until the end, the sides themselves are of length 1
} Quad;

static void set_plane(EffectFrame *frame) {
    double right[3];
    double front[3];
    const double *axis = frame->emitter.burst.axis;
    direction_about(axis, 0, M_PI / 2, right);
    direction_about(axis, 0, 0, front);
    bool faces_camera = frame->layer->facing == FACING_CAMERA;
    for (int i = 0; i < 3; i++) {
        frame->right[i] = faces_camera ? frame->scene->view[i][0] : (float)right[i];
        frame->up[i] = faces_camera ? frame->scene->view[i][1] : (float)-front[i];
    }
    glm_vec3_cross(frame->right, frame->up, frame->toward);
}

static Emitter emitter_at(const ParticlesLayer *layer, const Scene *scene) {
    Emitter emitter = {.burst = particles_burst(layer, scene),
                       .shape = layer->emitter,
                       .radius = layer->radius,
                       .outward = layer->outward,
                       .duration = layer->emit_duration,
                       .drag = layer->drag,
                       .turbulence = layer->turbulence,
                       .turbulence_rate = layer->turbulence_rate};
    track_sample(&layer->gravity, scene->time, emitter.gravity);
    for (int end = 0; end < 2; end++) {
        emitter.delay[end] = layer->delay[end];
        emitter.lifetime[end] = layer->lifetime[end] > 0
                                    ? layer->lifetime[end]
                                    : track_number(&layer->period, scene->time);
    }
    return emitter;
}

void effect_frame_init(EffectFrame *frame, const ParticlesLayer *layer, const Scene *scene) {
    *frame = (EffectFrame){.layer = layer, .scene = scene, .emitter = emitter_at(layer, scene)};
    double time = scene->time;
    if (layer->size.key_count)
        track_sample(&layer->size, time, frame->size);
    track_floats(&layer->color, time, frame->colors[0]);
    track_floats(layer->other_color.key_count ? &layer->other_color : &layer->color, time,
                 frame->colors[1]);
    track_floats(&layer->position, time, frame->origin);
    double length = hypot(hypot(layer->light[0], layer->light[1]), layer->light[2]);
    for (int i = 0; i < 3 && length > 0; i++)
        frame->light[i] = (float)(layer->light[i] / length);
    set_plane(frame);
    Scene copy = *scene; // cglm takes nothing as const
    glm_mat4_mul(copy.projection, copy.view, frame->view_projection);
}

// Where the particle was in the world at age `then`, given its age now.
static void effect_position(const EffectFrame *frame, const Particle *particle, double now,
                            double then, vec3 out) {
    double offset[3];
    particle_position(particle, &frame->emitter, then, offset);
    vec3 origin = {frame->origin[0], frame->origin[1], frame->origin[2]};
    if (frame->layer->leave_behind)
        track_floats(&frame->layer->position, frame->scene->time - now, origin);
    for (int i = 0; i < 3; i++)
        out[i] = (float)(origin[i] + offset[i]);
}

static float dot(const float *a, const float *b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static void to_clip(const EffectFrame *frame, const float *position, float clip[4]) {
    const vec4 *m = frame->view_projection;
    for (int i = 0; i < 4; i++)
        clip[i] = m[0][i] * position[0] + m[1][i] * position[1] + m[2][i] * position[2] + m[3][i];
}

static void turn_sides(const EffectFrame *frame, float sine, float cosine, Quad *quad) {
    for (int i = 0; i < 3; i++) {
        quad->sides[0][i] = frame->right[i] * cosine - frame->up[i] * sine;
        quad->sides[1][i] = frame->right[i] * sine + frame->up[i] * cosine;
    }
}

static void stretch_to(const EffectFrame *frame, vec3 tail, Quad *quad) {
    vec3 path;
    glm_vec3_sub(quad->center, tail, path);
    float x = dot(path, frame->right);
    float y = dot(path, frame->up);
    float length = hypotf(x, y);
    if (length < 1e-12F)
        return;
    turn_sides(frame, -y / length, x / length, quad);
    glm_vec3_center(quad->center, tail, quad->center);
    quad->half[0] += length / 2;
}

static void shape_quad(const EffectFrame *frame, const Particle *particle, double age, double scale,
                       Quad *quad) {
    const ParticlesLayer *layer = frame->layer;
    double life = age / particle->lifetime;
    double size = particle_draw(particle->key, DRAW_SIZE, frame->size) *
                  track_number(&layer->size_over_life, life) * scale;
    quad->half[0] = (float)(size * layer->aspect / 2);
    quad->half[1] = (float)(size / 2);
    double sine = 0;
    double cosine = 0;
    sine_cosine_degrees(particle_draw(particle->key, DRAW_ROTATION, layer->rotation) +
                            particle_draw(particle->key, DRAW_SPIN, layer->spin) * age +
                            track_number(&layer->rotation_over_life, life),
                        &sine, &cosine);
    turn_sides(frame, (float)sine, (float)cosine, quad);
}

static void paint(const EffectFrame *frame, const Particle *particle, double age, vec4 color) {
    const ParticlesLayer *layer = frame->layer;
    double life = age / particle->lifetime;
    vec4 tint = {1, 1, 1, 1};
    if (layer->color_over_life.key_count)
        track_floats(&layer->color_over_life, life, tint);
    float part = (float)random_unit(particle->key, DRAW_COLOR);
    float intensity = (float)track_number(&layer->intensity, life);
    double opacity = track_number(&layer->opacity_over_life, life);
    if (layer->flicker > 0)
        opacity *= 1 - layer->flicker * (0.5 + 0.5 * particle_wander(particle, DRAW_FLICKER,
                                                                     age * layer->flicker_rate));
    for (int i = 0; i < 4; i++)
        color[i] = glm_lerp(frame->colors[0][i], frame->colors[1][i], part) * tint[i] *
                   (i < 3 ? intensity : (float)opacity);
}

static void set_look(const EffectFrame *frame, const Particle *particle, double age,
                     EffectVertex *vertex) {
    const ParticlesLayer *layer = frame->layer;
    double life = age / particle->lifetime;
    const Track *looks[4] = {&layer->softness, &layer->thickness, &layer->erosion, &layer->heat};
    for (int i = 0; i < 4; i++)
        vertex->look[i] = (float)track_number(looks[i], life);
    vertex->pattern[0] = (float)random_unit(particle->key, DRAW_PATTERN_X);
    vertex->pattern[1] = (float)random_unit(particle->key, DRAW_PATTERN_Y);
    vertex->pattern[2] = (float)fmod(age * layer->roll, 1e4);
    vertex->life[0] = (float)life;
    vertex->life[1] = (float)age;
    vertex->life[2] = vertex->pattern[0];
    vertex->life[3] = (float)track_number(&layer->additive, life);

    int cells = layer->flipbook[0] * layer->flipbook[1];
    double progress = track_number(&layer->flipbook_over_life, life) + TIME_EPSILON;
    int cell = MIN((int)(progress * cells), cells - 1);
    int row = cell / layer->flipbook[0];
    vertex->cell[0] = (float)(cell % layer->flipbook[0]);
    vertex->cell[1] = (float)row;
}

// A puff also leans the way that it left the cloud's middle, so that the cloud is lit as a whole.
static void set_lighting(const EffectFrame *frame, const Particle *particle, const Quad *quad,
                         EffectVertex *vertex) {
    vec3 away;
    for (int i = 0; i < 3; i++)
        away[i] = (float)(particle->start[i] + particle->velocity[i] / (1 + frame->emitter.drag));
    glm_vec3_normalize(away);
    for (int i = 0; i < 2; i++) {
        vertex->light[i] = dot(frame->light, quad->sides[i]);
        vertex->bulge[i] = dot(away, quad->sides[i]);
    }
    vertex->light[2] = dot(frame->light, frame->toward);
    vertex->light[3] = (float)frame->layer->shading;
}

// Also tells the shader how large a sample is, in the quad's shorter half side.
static void keep_visible(const EffectFrame *frame, Quad *quad, EffectVertex *vertex) {
    const Scene *scene = frame->scene;
    float sample =
        fabsf(2 * vertex->clip[3] / scene->projection[1][1]) / (float)scene->stage->height;
    for (int i = 0; i < 2 && frame->layer->shape != PARTICLE_SQUARE; i++) {
        float half = fmaxf(quad->half[i], LEAST_HALF_WIDTH * sample);
        vertex->color[3] *= quad->half[i] / half;
        quad->half[i] = half;
    }
    vertex->pattern[3] = glm_clamp(sample / fminf(quad->half[0], quad->half[1]), 1e-4F, 1);
}

static void snap(const Stage *stage, float clip[4]) {
    const int sides[2] = {stage->width, stage->height};
    for (int i = 0; i < 2 && clip[3] > 0; i++) {
        double steps = sides[i] / 2.0 * STEPS_IN_A_SAMPLE;
        clip[i] = (float)(round((double)clip[i] / clip[3] * steps) / steps * clip[3]);
    }
}

static bool place_corners(const EffectFrame *frame, const Quad *quad, EffectVertex *corners) {
    bool is_finite = true;
    for (int k = 0; k < CORNERS; k++) {
        float across = k < 2 ? -quad->half[0] : quad->half[0];
        float upward = k % 2 ? -quad->half[1] : quad->half[1];
        for (int i = 0; i < 3; i++)
            corners[k].position[i] =
                quad->center[i] + quad->sides[0][i] * across + quad->sides[1][i] * upward;
        to_clip(frame, corners[k].position, corners[k].clip);
        snap(frame->scene->stage, corners[k].clip);
        for (int i = 0; i < 4; i++)
            is_finite &= isfinite(corners[k].clip[i]) && isfinite(corners[k].color[i]);
    }
    return is_finite;
}

bool effect_quad(const EffectFrame *frame, const Particle *particle, double age, int copy,
                 EffectVertex corners[CORNERS]) {
    const ParticlesLayer *layer = frame->layer;
    double then = age - (copy ? layer->trail_time * copy / layer->trail : 0);
    double fade = 1 - (double)copy / (layer->trail + 1);
    bool is_point = !layer->size.key_count;
    EffectVertex vertex = {0};
    Quad quad = {0};
    vec4 color;
    paint(frame, particle, age, color);
    shape_quad(frame, particle, age, sqrt(fade), &quad);
    if (then < 0 || (!is_point && quad.half[1] <= 0))
        return false;
    for (int i = 0; i < 4; i++)
        vertex.color[i] = color[i] * (i < 3 ? 1 : (float)fade);
    effect_position(frame, particle, age, then, quad.center);
    if (layer->stretch > 0) {
        vec3 tail;
        effect_position(frame, particle, age, fmax(then - layer->stretch, 0), tail);
        stretch_to(frame, tail, &quad);
    }
    to_clip(frame, quad.center, vertex.clip);
    glm_vec3_copy(quad.center, vertex.position);
    set_look(frame, particle, age, &vertex);
    set_lighting(frame, particle, &quad, &vertex);
    if (!is_point)
        keep_visible(frame, &quad, &vertex);
    for (int k = 0; k < CORNERS; k++)
        corners[k] = vertex;
    return is_point || place_corners(frame, &quad, corners);
}
