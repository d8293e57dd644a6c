varying float vHeat;

void main() {
    float glow = max(1.0 - 2.0 * length(gl_PointCoord - 0.5), 0.0);
    gl_FragColor = vec4(mix(vec3(0.2, 0.3, 1.0), vec3(0.5, 1.0, 0.9), vHeat), glow);
}
