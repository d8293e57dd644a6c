sources += files(
  'animation.c',
  'color.c',
  'ease.c',
  'field.c',
  'json_scan.c',
  'numbers.c',
  'param.c',
  'schema.c',
  'track.c',
  'value.c',
)
