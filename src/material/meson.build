sources += files(
  'attributes.c',
  'material.c',
  'material_spec.c',
  'picture.c',
  'slot.c',
  'supplies.c',
  'texture_cache.c',
  'uniform_spec.c',
)
