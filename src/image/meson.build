sources += files(
  'apng.c',
  'bloom.c',
  'decode.c',
  'deflate.c',
  'film.c',
  'image.c',
  'jpeg_read.c',
  'pixel_art.c',
  'png_read.c',
  'png_rows.c',
  'png_write.c',
  'resolve.c',
  'tonemap.c',
)
if isal.found()
  sources += files('deflate_literals.c', 'png_stream.c', 'png_unfilter.c')
  unit_tests += ['png_isal']
endif
