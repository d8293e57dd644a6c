#version 300 es
precision highp float;

out vec4 color;

// Column x is white if mediump tells 1 + 2^-x from 1. The 1 comes from the row's position, so that
// the compiler cannot work the sum out beforehand at another width.
void main() {
    mediump float one = gl_FragCoord.y + 0.5;
    mediump float nudge = exp2(-floor(gl_FragCoord.x));
    mediump float sum = one + nudge;
    color = vec4(sum > 1.0 ? 1.0 : 0.0);
}
