sources += files(
  'cases.c',
  'finish_settings.c',
  'job.c',
  'job_file.c',
  'job_table.c',
  'override.c',
  'sheet_settings.c',
  'template.c',
  'test_settings.c',
)
