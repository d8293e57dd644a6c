sources += files(
  'causes.c',
  'correction.c',
  'find.c',
  'frame_check.c',
  'goldens.c',
  'html_report.c',
  'judge.c',
  'junit.c',
  'orphans.c',
  'pool.c',
  'record.c',
  'suite_inputs.c',
  'verdict.c',
  'verdict_text.c',
  'walk.c',
)

embedded += files('report/page.js', 'report/report.css', 'report/report.html', 'report/report.js')
