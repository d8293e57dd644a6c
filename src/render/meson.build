sources += files(
  '../image/bloom.c',
  '../image/film.c',
  '../image/pixel_art.c',
  '../image/tonemap.c',
  'finish.c',
  'frames.c',
  'inspection.c',
  'portability.c',
  'renderer.c',
)
