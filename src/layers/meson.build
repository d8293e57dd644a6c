sources += files(
  'icosphere.c',
  'layer.c',
  'mesh.c',
  'mesh_data.c',
  'particles.c',
  'passes.c',
  'registry.c',
  'shader.c',
  'solid.c',
  'sprite.c',
)
