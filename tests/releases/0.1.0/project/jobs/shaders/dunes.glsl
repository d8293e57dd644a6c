void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 p = fragCoord / iResolution.y;
    float clouds = texture(iChannel0, vec2(p.x * 0.25 + iTime * 0.02, p.y)).r;
    vec3 color = mix(vec3(1.0, 0.62, 0.35), vec3(0.25, 0.2, 0.5), p.y + 0.3 * (clouds - 0.8));
    float sun = length(p - vec2(1.0, 0.62));
    color += vec3(1.0, 0.8, 0.5) * (0.35 * exp(-6.0 * sun) + 1.0 - smoothstep(0.1, 0.11, sun));

    for (float ridge = 0.0; ridge < 4.0; ridge++) {
        float x = p.x * (4.0 - 0.6 * ridge) + 2.3 * ridge + 0.1 * iTime * ridge;
        float depth = 0.52 - 0.13 * ridge + 0.05 * sin(x) + 0.015 * sin(2.7 * x) - p.y;
        vec3 sand = mix(vec3(0.85, 0.42, 0.33), vec3(0.2, 0.09, 0.22), ridge / 3.0) - 0.4 * depth;
        color = mix(color, sand, smoothstep(0.0, 1.5 / iResolution.y, depth));
    }
    fragColor = vec4(color, 1.0);
}
