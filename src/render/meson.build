sources += files(
  'frames.c',
  'renderer.c',
)
