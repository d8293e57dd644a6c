uniform mat4 uMVPMatrix;
uniform float uTime;
attribute vec3 aVelocity;
varying float vHeat;

void main() {
    vHeat = aVelocity.y / 2.0;
    gl_Position = uMVPMatrix * vec4(aVelocity * uTime - vec3(0.0, 0.5, 0.0) * uTime * uTime, 1.0);
}
