// glslViewer tells a shader what its model's vertices have. A flat canvas has only texture
// coordinates.
#ifdef GLBAKE_HAS_TEXCOORD
#define MODEL_VERTEX_TEXCOORD v_texcoord
#endif
#ifdef GLBAKE_HAS_NORMAL
#define MODEL_VERTEX_NORMAL v_normal
#endif
#ifdef GLBAKE_HAS_COLOR
#define MODEL_VERTEX_COLOR v_color
#endif
