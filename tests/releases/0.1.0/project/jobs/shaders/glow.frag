uniform sampler2D u_light;
varying vec2 v_texcoord;

void main() {
    gl_FragColor = vec4(1.0 - exp(-texture2D(u_light, v_texcoord).rgb - vec3(0.03, 0.03, 0.08)), 1.0);
}
