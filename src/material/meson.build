sources += files(
  'attributes.c',
  'builtins.c',
  'load.c',
  'material.c',
  'material_spec.c',
  'material_spec_build.c',
  'picture.c',
  'short_forms.c',
  'texture_cache.c',
  'texture_feed.c',
  'uniform_binding.c',
  'uniform_spec.c',
)
