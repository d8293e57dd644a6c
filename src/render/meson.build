sources += files(
  'finish.c',
  'frames.c',
  'inspection.c',
  'portability.c',
  'renderer.c',
  'replay.c',
)
