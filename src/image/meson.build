sources += files(
  'apng.c',
  'bmp_read.c',
  'decode.c',
  'deflate.c',
  'file_kind.c',
  'image.c',
  'jpeg_read.c',
  'png_read.c',
  'png_rows.c',
  'png_write.c',
  'radiance_read.c',
  'sampling.c',
  'stb_decode.c',
  'tga_read.c',
)
if isal.found()
  sources += files('deflate_literals.c', 'png_stream.c', 'png_unfilter.c')
  unit_tests += ['png_isal']
endif
if has_library['webp']
  sources += files('webp_frames.c', 'webp_library.c', 'webp_write.c')
else
  sources += files('webp_absent.c')
endif
if has_library['tinyexr']
  sources += files('exr_header.c', 'exr_library.c', 'exr_read.c', 'exr_write.c')
else
  sources += files('exr_absent.c')
endif
hot_sources += files('png_rows.c')
