sources += files(
  'compare.c',
  'compare_files.c',
  'comparison_json.c',
  'diff_picture.c',
  'flip.c',
)
