sources += files(
  'billows.c',
  'burst.c',
  'emitter.c',
  'icosphere.c',
  'layout.c',
)
