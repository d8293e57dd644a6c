// What ISF gives both stages.
uniform highp vec2 RENDERSIZE;
uniform highp float TIME;
uniform highp int FRAMEINDEX;
uniform highp int PASSINDEX;
uniform highp float glbake_delta;
uniform highp vec4 glbake_date;

// No time has passed before the first frame, and January is 1.
#define TIMEDELTA (FRAMEINDEX == 0 ? 0.0 : glbake_delta)
#define DATE (glbake_date + vec4(0, 1, 0, 0))

// Version 1's names.
#define vv_FragNormCoord isf_FragNormCoord
#define vv_vertShaderInit isf_vertShaderInit

#ifdef GLBAKE_VERTEX
in highp vec2 isf_corner;
out highp vec2 isf_FragNormCoord;

void isf_vertShaderInit() {
    isf_FragNormCoord = isf_corner * 0.5 + 0.5;
    gl_Position = vec4(isf_corner, 0, 1);
}

#define ftransform() vec4(isf_corner, 0, 1)
#else
in highp vec2 isf_FragNormCoord;
#endif

highp vec4 IMG_NORM_PIXEL(sampler2D image, highp vec2 place) {
    return texture(image, place);
}

highp vec4 IMG_THIS_NORM_PIXEL(sampler2D image) {
    return texture(image, isf_FragNormCoord);
}

// It takes the image so that one that is only measured still counts as read, and is fed by -i.
highp vec2 isf_size(sampler2D image, highp vec2 size) {
    return size;
}

// GLSL ES 1.00 cannot paste tokens, so the importer defines NAME() as the size of the image NAME.
#define IMG_SIZE(image) isf_size(image, image())
#define IMG_PIXEL(image, place) IMG_NORM_PIXEL(image, (place) / image())
#define IMG_THIS_PIXEL IMG_THIS_NORM_PIXEL
