varying vec4 v_fragmentColor;
varying vec2 v_texCoord;

uniform vec3 u_outlineColor;
uniform float u_reach;

void main() {
    float near = 0.0;
    for (float x = -1.0; x <= 1.0; x += 0.5) {
        for (float y = -1.0; y <= 1.0; y += 0.5)
            near += texture2D(CC_Texture0, v_texCoord + vec2(x, y) * u_reach).a;
    }
    vec4 outline = vec4(u_outlineColor, 1.0) * min(near / 4.0, 1.0) * (0.8 + 0.2 * CC_SinTime.w);
    vec4 texel = texture2D(CC_Texture0, v_texCoord);
    gl_FragColor = v_fragmentColor * (texel + outline * (1.0 - texel.a));
}
