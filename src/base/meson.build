sources += files(
  'arena.c',
  'diag.c',
  'embedded.c',
  'file.c',
  'inputs.c',
  'memory.c',
  'path.c',
  'queue.c',
  'random.c',
  'source.c',
  'suggest.c',
  'text.c',
)
