sources += files(
  'frame_loop.c',
  'frames.c',
  'inspection.c',
  'maps.c',
  'portability.c',
  'post.c',
  'renderer.c',
  'replay.c',
)
