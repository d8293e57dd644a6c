// Follows a built-in vertex shader whose fragment shader reads old desktop GL's own varyings.
#undef main

void main() {
    glbake_main();
    gl_FrontColor = v_color;
    gl_FrontSecondaryColor = vec4(0.0);
    gl_FogFragCoord = 0.0;
    gl_TexCoord[0] = gl_TexCoord[1] = gl_TexCoord[2] = gl_TexCoord[3] = vec4(v_texcoord, 0.0, 1.0);
}
