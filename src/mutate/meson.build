sources += files(
  'plan.c',
  'results.c',
  'trial.c',
)

embedded += files('mutation.js')
