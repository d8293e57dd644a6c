precision highp float;
uniform float u_time;
void main() { gl_FragColor = vec4(sqrt(u_time - 1.0)); }
