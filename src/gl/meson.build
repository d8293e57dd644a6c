sources += files(
  'api.c',
  'context.c',
  'copy.c',
  'egl.c',
  'glsl_type.c',
  'gpu.c',
  'mediump.c',
  'osmesa.c',
  'program.c',
  'target.c',
  'texture.c',
  'vertex_array.c',
)
