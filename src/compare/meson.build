sources += files(
  'compare.c',
  'compare_files.c',
  'comparison_json.c',
  'diff_picture.c',
  'flip.c',
)

sources += files('../gl/mediump.c')
embedded += files('../../shaders/mediump.frag', '../../shaders/mediump.vert')
