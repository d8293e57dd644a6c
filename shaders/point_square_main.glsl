// Follows a particle vertex shader that gives only each particle's centre.
#undef main
#include <glbake/point_square.glsl>

void main() {
    glbake_main();
    gl_Position = glbake_square_corner(gl_Position);
}
