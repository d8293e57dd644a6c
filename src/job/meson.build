sources += files(
  'cases.c',
  'expectations.c',
  'finish_settings.c',
  'folder_defaults.c',
  'job.c',
  'job_file.c',
  'job_table.c',
  'override.c',
  'sheet_settings.c',
  'template.c',
  'test_settings.c',
)
