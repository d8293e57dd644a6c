out highp vec4 glbake_image;

void main() {
    mainImage(glbake_image, vec2(gl_FragCoord));
#ifndef GLBAKE_PASS
    glbake_image[3] = 1.0;
#endif
}
