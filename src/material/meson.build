sources += files(
  'load.c',
  'material_spec.c',
  'material_spec_build.c',
  'parameters.c',
  'picture.c',
  'short_forms.c',
  'uniform_spec.c',
)
