sources += files(
  'burst.c',
  'icosphere.c',
  'layout.c',
)
