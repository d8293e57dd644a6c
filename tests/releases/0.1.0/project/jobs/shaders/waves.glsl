#pragma once

const float TURN = 6.2831853;

// From -1 to 1, dying away with distance.
float ripple(float radius, float rings, float time) {
    return sin(TURN * (radius * rings - time * 0.7)) * exp(-1.8 * radius);
}
