sources += files(
  'animation.c',
  'color.c',
  'ease.c',
  'expression.c',
  'field.c',
  'json_scan.c',
  'numbers.c',
  'param.c',
  'range.c',
  'schema.c',
  'track.c',
  'value.c',
)
