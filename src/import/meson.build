sources += files(
  'bare_shader.c',
  'shadertoy_export.c',
)
