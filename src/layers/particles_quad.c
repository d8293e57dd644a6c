#include "layers/particles_quad.h"

#include "base/random.h"

#include <string.h>
#include <sys/param.h>

// Corners go on a grid that every rasterizer holds exactly, so that all draw the same triangles.
#define STEPS_IN_A_SAMPLE 32

// In the world. The sides run from the centre to the middle of the right and top edges.
typedef struct Quad {
    vec3 center, sides[2];
    float half[2]; // the sides' lengths; until the end, the sides themselves are of length 1
} Quad;

static void set_plane(EffectFrame *frame) {
    double right[3];
    double front[3];
    const double *axis = frame->system->emitter.burst.axis;
    direction_about(axis, 0, M_PI / 2, right);
    direction_about(axis, 0, 0, front);
    bool faces_camera = frame->layer->facing == FACING_CAMERA;
    for (int i = 0; i < 3; i++) {
        frame->right[i] = faces_camera ? frame->scene->view[i][0] : (float)right[i];
        frame->up[i] = faces_camera ? frame->scene->view[i][1] : (float)-front[i];
    }
    glm_vec3_cross(frame->right, frame->up, frame->toward);
}

void effect_frame_init(EffectFrame *frame, const ParticlesLayer *layer,
                       const ParticleSystem *system, const Scene *scene) {
    *frame = (EffectFrame){.layer = layer, .scene = scene, .system = system};
    double length = vector_length(layer->light);
    for (int i = 0; i < 3 && length > 0; i++)
        frame->light[i] = (float)(layer->light[i] / length);
    set_plane(frame);
    Scene copy = *scene; // cglm takes nothing as const
    glm_mat4_mul(copy.projection, copy.view, frame->view_projection);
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

void effect_turn(const EffectFrame *frame, const Particle *particle, double age, double spun,
                 float *sine, float *cosine) {
    const ParticlesLayer *layer = frame->layer;
    double turn[2];
    sine_cosine_degrees(particle_draw(particle->key, DRAW_ROTATION, layer->rotation) +
                            particle_draw(particle->key, DRAW_SPIN, layer->spin) * spun +
                            track_number(&layer->rotation_over_life, age / particle->lifetime),
                        &turn[0], &turn[1]);
    *sine = (float)turn[0];
    *cosine = (float)turn[1];
}

static void paint(const ParticlesLayer *layer, const Particle *particle, const Traits *traits,
                  double age, float color[4]) {
    double life = age / particle->lifetime;
    float intensity = (float)track_number(&layer->intensity, life);
    double opacity = track_number(&layer->opacity_over_life, life);
    if (layer->flicker > 0)
        opacity *= 1 - layer->flicker * (0.5 + 0.5 * particle_wander(particle, DRAW_FLICKER,
                                                                     age * layer->flicker_rate));
    for (int i = 0; i < 4; i++)
        color[i] = traits->color[i] * (i < 3 ? intensity : (float)opacity);
}

static void set_look(const ParticlesLayer *layer, const Particle *particle, double age,
                     EffectVertex *vertex) {
    double life = age / particle->lifetime;
    const Track *looks[3] = {&layer->softness, &layer->thickness, &layer->erosion};
    for (int i = 0; i < 3; i++)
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

EffectVertex effect_vertex(const EffectFrame *frame, const Particle *particle, const Traits *traits,
                           double age) {
    EffectVertex vertex = {.look[3] = (float)traits->heat};
    paint(frame->layer, particle, traits, age, vertex.color);
    set_look(frame->layer, particle, age, &vertex);
    return vertex;
}

// A puff also leans the way that it left the cloud's middle, so that the cloud is lit as a whole.
static void set_lighting(const EffectFrame *frame, const Particle *particle, const Quad *quad,
                         EffectVertex *vertex) {
    vec3 away;
    for (int i = 0; i < 3; i++)
        away[i] =
            (float)(particle->start[i] + particle->velocity[i] / (1 + frame->layer->spec.drag));
    glm_vec3_normalize(away);
    for (int i = 0; i < 2; i++) {
        vertex->light[i] = dot(frame->light, quad->sides[i]);
        vertex->bulge[i] = dot(away, quad->sides[i]);
    }
    vertex->light[2] = dot(frame->light, frame->toward);
    vertex->light[3] = (float)frame->layer->shading;
}

float effect_sample_width(const EffectFrame *frame, const float position[3]) {
    const Scene *scene = frame->scene;
    float clip[4];
    to_clip(frame, position, clip);
    return fabsf(2 * clip[3] / scene->projection[1][1]) / (float)scene->setup->height;
}

void effect_keep_visible(float sample_width, float *half, EffectVertex *vertex) {
    float wider = fmaxf(*half, sample_width);
    vertex->color[3] *= *half / wider;
    *half = wider;
}

// Also tells the shader how large a sample is, in the quad's shorter half side.
static void keep_visible(const EffectFrame *frame, Quad *quad, EffectVertex *vertex) {
    float sample = effect_sample_width(frame, quad->center);
    for (int i = 0; i < 2 && frame->layer->shape != PARTICLE_SQUARE; i++)
        effect_keep_visible(sample, &quad->half[i], vertex);
    vertex->pattern[3] = glm_clamp(sample / fminf(quad->half[0], quad->half[1]), 1e-4F, 1);
}

static void snap(const SceneSetup *setup, VertexGrid grid, float clip[4]) {
    const int sides[2] = {setup->width, setup->height};
    for (int i = 0; i < 2 && clip[3] > 0; i++) {
        double steps = sides[i] / 2.0 * STEPS_IN_A_SAMPLE;
        double at = (double)clip[i] / clip[3] * steps;
        double odd = grid == (i ? GRID_ODD_Y : GRID_ODD_X);
        at = grid == GRID_WHOLE ? round(at) : 2 * round((at - odd) / 2) + odd;
        clip[i] = (float)(at / steps * clip[3]);
    }
}

bool effect_project(const EffectFrame *frame, VertexGrid grid, EffectVertex *vertex) {
    to_clip(frame, vertex->position, vertex->clip);
    snap(frame->scene->setup, grid, vertex->clip);
    bool is_finite = true;
    for (int i = 0; i < 4; i++)
        is_finite &= isfinite(vertex->clip[i]) && isfinite(vertex->color[i]);
    return is_finite;
}

static bool place_corners(const EffectFrame *frame, const Quad *quad, EffectVertex *corners) {
    bool is_finite = true;
    for (int k = 0; k < CORNERS; k++) {
        float across = k < 2 ? -quad->half[0] : quad->half[0];
        float upward = k % 2 ? -quad->half[1] : quad->half[1];
        for (int i = 0; i < 3; i++)
            corners[k].position[i] =
                quad->center[i] + quad->sides[0][i] * across + quad->sides[1][i] * upward;
        is_finite &= effect_project(frame, GRID_WHOLE, &corners[k]);
    }
    return is_finite;
}

// Places the quad where the particle was at age `then`.
static void place_quad(const EffectFrame *frame, const ParticleState *state, double then,
                       Step walks[2], Quad *quad) {
    memcpy(quad->center, state->position, sizeof quad->center);
    if (then < state->age)
        particle_past_position(frame->system, state, &walks[0], then, quad->center);
    if (frame->layer->stretch > 0) {
        vec3 tail;
        particle_past_position(frame->system, state, &walks[1],
                               fmax(then - frame->layer->stretch, 0), tail);
        stretch_to(frame, tail, quad);
    }
}

// A copy that drains is the particle as it was there, and any other is the particle as it is now.
bool effect_quad(const EffectFrame *frame, const ParticleState *state, int copy, Step walks[2],
                 EffectVertex corners[CORNERS]) {
    const ParticlesLayer *layer = frame->layer;
    const Particle *particle = &state->particle;
    double then = state->age - (copy ? layer->trail_time * copy / layer->trail : 0);
    if (then < 0 || then >= state->end - TIME_EPSILON)
        return false;
    double age = layer->drain ? then : state->age;
    Traits traits = layer->drain ? particle_past_traits(frame->system, state, age) : state->traits;
    double fade = 1 - (double)copy / (layer->trail + 1);
    double size = traits.size * sqrt(fade);
    Quad quad = {.half = {(float)(size * layer->aspect / 2), (float)(size / 2)}};
    bool is_point = !layer->spec.size.key_count;
    if (!is_point && quad.half[1] <= 0)
        return false;
    float sine = 0;
    float cosine = 0;
    effect_turn(frame, particle, age, fmin(state->spun, age), &sine, &cosine);
    turn_sides(frame, sine, cosine, &quad);
    place_quad(frame, state, then, walks, &quad);
    EffectVertex vertex = effect_vertex(frame, particle, &traits, age);
    vertex.color[3] *= (float)fade;
    to_clip(frame, quad.center, vertex.clip);
    glm_vec3_copy(quad.center, vertex.position);
    set_lighting(frame, particle, &quad, &vertex);
    if (!is_point)
        keep_visible(frame, &quad, &vertex);
    for (int k = 0; k < CORNERS; k++)
        corners[k] = vertex;
    return is_point || place_corners(frame, &quad, corners);
}
