datadir = get_option('datadir')
help_text = files('../scripts/help_text.py')

custom_target('schema',
  output: 'job.schema.json',
  command: [glbake, 'schema'],
  capture: true,
  install: true,
  install_dir: datadir / 'glbake',
)

make_completion = find_program('../scripts/make_completion.py')
foreach shell, place : {'bash': ['bash-completion/completions', 'glbake'],
                        'zsh': ['zsh/site-functions', '_glbake']}
  custom_target(shell + '-completion',
    input: 'completion.' + shell,
    output: place[1],
    command: [make_completion, glbake, '@INPUT@'],
    depend_files: help_text,
    capture: true,
    install: true,
    install_dir: datadir / place[0],
  )
endforeach

scdoc = find_program('scdoc', required: get_option('man'))
if scdoc.found()
  manual = custom_target('manual',
    input: 'glbake.1.scd.in',
    output: 'glbake.1.scd',
    command: [find_program('../scripts/make_manual.py'), glbake, '@INPUT@'],
    depend_files: help_text,
    capture: true,
  )
  custom_target('man-page',
    input: manual,
    output: 'glbake.1',
    command: scdoc,
    feed: true,
    capture: true,
    install: true,
    install_dir: get_option('mandir') / 'man1',
  )
endif
