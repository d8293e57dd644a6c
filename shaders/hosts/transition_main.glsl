in highp vec2 v_texcoord;
out highp vec4 glbake_image;

void main() {
    glbake_image = transition(v_texcoord);
}
