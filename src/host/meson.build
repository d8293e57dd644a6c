sources += files(
  'host.c',
  'host_file.c',
  'recognise.c',
  'shader_keys.c',
)
