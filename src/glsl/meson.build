sources += files(
  'adapt.c',
  'compiler_log.c',
  'dialect.c',
  'edits.c',
  'lexer.c',
  'macros.c',
  'outline.c',
  'program_source.c',
  'shader_text.c',
  'unit.c',
  'version.c',
  'webgl.c',
)
