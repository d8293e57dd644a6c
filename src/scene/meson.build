sources += files(
  'camera.c',
  'keyboard.c',
  'scene.c',
  'touch.c',
)
