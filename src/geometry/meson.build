sources += files(
  'icosphere.c',
  'layout.c',
  'smoke_noise.c',
)
