#include "layers/particles_motion.h"

#include <string.h>

// How far a joint's straight way may leave its trail, in pixels.
#define MOST_STRAY 0.25F

Lookahead *lookahead_create(ParticlesRun *state, const Scene *scene) {
    static const VertexAttribute next_clip = VERTEX_ATTRIBUTE("a_next_clip", VERTEX_FLOAT, 4);
    const ParticlesLayer *self = (const ParticlesLayer *)state->run.layer;
    Arena *arena = &state->run.canvas->gpu.arena;
    Lookahead *ahead = ARENA_NEW(arena, Lookahead, 1);
    ahead->buffer = vertex_array_add_buffer(&state->run.vertices, &next_clip, 1);
    ahead->clips = ARENA_NEW(arena, vec4, state->batch_size * CORNERS);
    if (!(scene->setup->maps & 1U << CHANNEL_MOTION))
        return ahead;
    particle_system_init(&ahead->system, &self->spec, setup_random_key(scene->setup), arena);
    if (self->ribbon.is_on)
        ahead->joints = ARENA_NEW(arena, RibbonJoint, (size_t)self->ribbon.segments + 1);
    return ahead;
}

void lookahead_begin(Lookahead *ahead, const ParticlesLayer *layer, const Scene *next) {
    particle_system_seek(&ahead->system, next->time);
    effect_frame_init(&ahead->frame, layer, &ahead->system, next);
}

void lookahead_follow(Lookahead *ahead, const EffectFrame *now, size_t slot,
                      const ParticleState *particle) {
    particle_system_follow(&ahead->system, now->scene->time, ahead->frame.scene->time, slot,
                           particle, &ahead->particle);
    ahead->walks[0].is_begun = ahead->walks[1].is_begun = false;
}

void lookahead_strand(Lookahead *ahead, const ParticleState *particle, int strand, size_t joints) {
    ahead->has_joints = ribbon_joints(&ahead->frame, &ahead->particle, strand, particle->age,
                                      ahead->joints) == joints;
}

// Moves a corner by that share of the way between two places. `grid` is the one that it is on.
static void carry(const Lookahead *ahead, const EffectVertex *corner, VertexGrid grid,
                  const float from[3], const float to[3], float share, vec4 clip) {
    EffectVertex moved = *corner;
    for (int i = 0; i < 3; i++)
        moved.position[i] += (to[i] - from[i]) * share;
    memcpy(clip, effect_project(&ahead->frame, grid, &moved) ? moved.clip : corner->clip,
           sizeof(vec4));
}

void lookahead_quad(Lookahead *ahead, const ParticleState *particle, int copy,
                    const EffectVertex *corners, size_t index) {
    EffectVertex next[CORNERS];
    bool shows = effect_quad(&ahead->frame, &ahead->particle, copy, ahead->walks, next);
    for (size_t k = 0; k < CORNERS; k++) {
        float *clip = ahead->clips[index * CORNERS + k];
        if (shows)
            memcpy(clip, next[k].clip, sizeof(vec4));
        else
            carry(ahead, &corners[k], GRID_WHOLE, particle->position, ahead->particle.position, 1,
                  clip);
    }
}

static void direction_across(const EffectVertex edges[2], vec3 out) {
    glm_vec3_sub((float *)edges[0].position, (float *)edges[1].position, out);
    glm_vec3_normalize(out);
}

// A trail slides along its own line, but engines move pixels in straight lines, and would tear it
// on a bend. So a joint goes only as far as keeps it near the line, and the rest cross-fades.
static float sliding_share(const EffectFrame *frame, const EffectVertex now[2],
                           const RibbonJoint *next) {
    vec3 across[2];
    direction_across(now, across[0]);
    direction_across(next->edges, across[1]);
    vec3 center;
    glm_vec3_center((float *)now[0].position, (float *)now[1].position, center);
    float stray = glm_vec3_distance(center, (float *)next->center) *
                  glm_vec3_distance(across[0], across[1]) / 2;
    float pixel = effect_sample_width(frame, center) * (float)frame->scene->setup->antialias;
    return stray > MOST_STRAY * pixel ? MOST_STRAY * pixel / stray : 1;
}

void lookahead_segment(Lookahead *ahead, const ParticleState *particle, size_t first_joint,
                       const EffectVertex *corners, size_t index) {
    bool is_trail = !ahead->frame.layer->ribbon.path.key_count;
    for (size_t k = 0; k < CORNERS; k++) {
        float *clip = ahead->clips[index * CORNERS + k];
        const RibbonJoint *next = &ahead->joints[first_joint + k / 2];
        VertexGrid grid = k % 2 ? GRID_ODD_Y : GRID_ODD_X;
        if (!ahead->has_joints) {
            carry(ahead, &corners[k], grid, particle->position, ahead->particle.position, 1, clip);
            continue;
        }
        float share = is_trail ? sliding_share(&ahead->frame, &corners[k / 2 * 2], next) : 1;
        carry(ahead, &corners[k], grid, corners[k].position, next->edges[k % 2].position, share,
              clip);
    }
}
