sources += files(
  'apng.c',
  'decode.c',
  'deflate.c',
  'image.c',
  'jpeg_read.c',
  'png_read.c',
  'png_rows.c',
  'png_write.c',
  'resolve.c',
)
