sources += files(
  'bloom.c',
  'float_image.c',
  'pixel_art.c',
  'resolve.c',
  'tonemap.c',
)
hot_sources += files('bloom.c', 'float_image.c', 'resolve.c')
