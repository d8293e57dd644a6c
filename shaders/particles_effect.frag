#version 300 es
// Each shape takes p, from -1 to 1 across the quad with y up, and gives a straight colour. All but
// the square fade to nothing inside the quad, so that its edge never shows.
#include <glbake/maps_surface.glsl>
#include <glbake/particles_varyings.glsl>
#include <glbake/varyings.glsl>

uniform sampler2D glbake_texture;
uniform sampler2D glbake_billows; // height, its slope in x and y, wisp
uniform sampler2D glbake_heat_colors;
uniform vec4 glbake_flipbook;
uniform float glbake_detail;

in vec2 glbake_point_coord;
out vec4 color;

#define SOFTNESS glbake_look.x
#define THICKNESS glbake_look.y
#define EROSION glbake_look.z
#define HEAT glbake_look.w
#define PATTERN glbake_pattern.xy
#define ROLLED glbake_pattern.z
#define SAMPLE_WIDTH glbake_pattern.w

// What a shape may also say of itself, for maps.
vec3 shape_normal = vec3(0.0, 0.0, 1.0); // along the quad's sides and normal, of any length
vec3 shape_fire = vec3(0.0);             // the part of its colour that is its own light
vec2 shape_roll = vec2(0.0);             // the way that its pattern moves as it rolls

// The normal of a ball or a tube, that far from its middle.
vec3 rounded(vec2 p) {
    return vec3(p, sqrt(max(1.0 - dot(p, p), 1e-4)));
}

// Wrapped here, since softpipe misreads texels where its own wrapping meets a corner.
vec4 billows(vec2 at) {
    return texture(glbake_billows, (fract(at) * 256.0 + 0.5) / 257.0);
}

// 0 outside an edge, and 1 from `width` inside it. Never sharper than the samples can show.
float inside(float depth, float width) {
    return smoothstep(0.0, max(width, SAMPLE_WIDTH), depth);
}

// What is left of a `strength` from 0 to 1: all at an erosion of 0, and none at 1.
float uneroded(float strength, float width) {
    return inside(strength + width - EROSION * (1.0 + width), width);
}

// The light of a fire, with what is left of the `cold` colour under it.
vec3 burning(vec3 cold, float heat) {
    float glow = min(heat, 1.0);
    vec3 fire = texture(glbake_heat_colors, vec2((glow * 255.0 + 0.5) / 256.0, 0.5)).rgb;
    shape_fire = fire * max(heat, 1.0) * smoothstep(0.0, 0.05, heat);
    return cold * (1.0 - smoothstep(-0.05, 0.3, heat) * min(8.0 * HEAT, 1.0)) + shape_fire;
}

#if defined(GLBAKE_SHAPE_disc)
vec4 shape(vec2 p) {
    float cover = inside(1.0 - length(p), SOFTNESS);
    shape_normal = rounded(p);
    // The softest discs are glows, with a bright middle and a long faint skirt.
    return vec4(v_color.rgb, v_color.a * cover * mix(1.0, cover, SOFTNESS * SOFTNESS));
}

#elif defined(GLBAKE_SHAPE_ring)
// Like a shock front, it is sharp outside and trails off inside.
vec4 shape(vec2 p) {
    float depth = 1.0 - length(p);
    float cover = inside(depth, 0.2 * THICKNESS * SOFTNESS) *
                  inside(THICKNESS + SAMPLE_WIDTH - depth, THICKNESS * SOFTNESS);
    float wisp = billows(PATTERN + p * (0.3 + 0.4 * depth) * glbake_detail).w;
    return vec4(v_color.rgb, v_color.a * cover * uneroded(wisp, 0.6));
}

#elif defined(GLBAKE_SHAPE_spark)
// A drop with its head to the right, and a tail that thins and dims.
vec4 shape(vec2 p) {
    float along = 0.5 + 0.5 * p.x;
    float width = (1.0 - p.x * p.x) * (0.92 + 0.5 * p.x);
    float cover = inside(width - abs(p.y), SOFTNESS);
    return vec4(v_color.rgb, v_color.a * cover * clamp(0.2 + 1.2 * along, 0.0, 1.0));
}

#elif defined(GLBAKE_SHAPE_star)
// Rays of uneven length, read from a circle in the billows, round a core.
vec4 shape(vec2 p) {
    float radius = length(p);
    vec2 heading = p / max(radius, 1e-3);
    float ray = 1.0 - billows(PATTERN + heading * 0.3 * glbake_detail).x;
    float reach = mix(THICKNESS, 1.0, ray * ray);
    return vec4(v_color.rgb, v_color.a * inside(reach - radius, reach * SOFTNESS));
}

#elif defined(GLBAKE_SHAPE_chip)
// A shard: five straight cuts at random depths, each with a facet that catches the light.
vec4 shape(vec2 p) {
    const mat2 fifth_turn = mat2(0.309017, 0.951057, -0.951057, 0.309017);
    vec2 side = vec2(1.0, 0.0);
    vec2 facet = vec2(0.0);
    float depth = 1.0 - length(p);
    for (int i = 0; i < 5; i++) {
        float wave = abs(2.0 * fract(PATTERN.x + float(i) * (0.3 + 0.4 * PATTERN.y)) - 1.0);
        float cut = mix(0.35, 0.85, wave) - dot(p, side);
        depth = min(depth, cut);
        facet += side * (1.0 - inside(cut - 0.25, 0.1));
        side = fifth_turn * side;
    }
    shape_normal = vec3(facet, 1.0);
    float lit = 0.9 + 0.6 * dot(facet, glbake_light.xy);
    return vec4(v_color.rgb * mix(1.0, max(lit, 0.0), glbake_light.w),
                v_color.a * inside(depth, 0.0));
}

#elif defined(GLBAKE_SHAPE_puff)
#include <glbake/particles_puff.glsl>

#elif defined(GLBAKE_SHAPE_ribbon)
// Densest along its ridge, and made of streaks that show as it burns or wears away.
vec4 shape(vec2 p) {
    float ridge = glbake_place.z;
    float to_edge = max(1.0 - abs(p.y), 0.0);
    float height = min((1.0 - p.y) / max(1.0 - ridge, 1e-3), (1.0 + p.y) / max(1.0 + ridge, 1e-3));
    height = clamp(height, 0.0, 1.0);
    vec2 at = vec2(0.12 * (glbake_light.x - ROLLED), 0.3 * p.y) * glbake_detail;
    float streak = billows(PATTERN + at).w;
    float fade = 0.1 + 0.3 * SOFTNESS;
    float left = 0.4 * height + 0.6 * streak + fade - EROSION * (1.0 + fade);
    float cover = inside(to_edge, 0.0) * smoothstep(0.0, max(SOFTNESS, 1e-3), height) *
                  smoothstep(0.0, fade, left);
    float heat = HEAT * height * mix(0.3 + streak, 1.0, height * height);
    shape_normal = rounded(vec2(0.0, p.y > ridge ? 1.0 - height : height - 1.0));
    return vec4(burning(v_color.rgb, heat), v_color.a * cover);
}

#else
vec4 shape(vec2 p) {
    return v_color;
}
#endif

#ifdef GLBAKE_MAPS
#include <glbake/particles_maps.glsl>
#endif

void main() {
    vec2 in_quad = glbake_point_coord;
#ifdef GLBAKE_SHAPE_ribbon
    // Interpolated as it is, y would kink at the diagonal of each tapering segment.
    in_quad = vec2(fract(in_quad.x), 0.5 - 0.5 * glbake_light.y / glbake_light.z);
#endif
    vec2 p = (in_quad * 2.0 - 1.0) * vec2(1.0, -1.0);
    color = premultiplied(shape(p));
    vec3 fire = shape_fire * color.a;
#ifdef GLBAKE_TEXTURED
    // Stops half a texel short of the frame's edge, so that its neighbours never bleed in.
    vec2 margin = 0.5 / glbake_flipbook.zw;
    vec2 in_frame = clamp(in_quad, margin, 1.0 - margin);
    vec4 texel = texture(glbake_texture, (glbake_place.xy + in_frame) / glbake_flipbook.xy);
    color *= texel;
    fire *= texel.rgb;
#endif
    color.a *= 1.0 - glbake_life.w;
#ifdef GLBAKE_MAPS
    color = particle_channel(color, mix(fire, color.rgb, glbake_life.w), p);
#endif
}
