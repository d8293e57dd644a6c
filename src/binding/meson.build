sources += files(
  'attributes.c',
  'builtins.c',
  'material.c',
  'texture_cache.c',
  'texture_feed.c',
  'uniform_binding.c',
)
