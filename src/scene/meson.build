sources += files(
  'camera.c',
  'scene.c',
  'touch.c',
)
