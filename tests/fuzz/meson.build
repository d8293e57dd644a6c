fuzz_support = static_library('fuzz_support', 'fuzz.c', 'scratch.c', dependencies: core)
fuzz_link_args = ['-Wl,--wrap=file_exists,--wrap=inputs_read']
fuzz_main = []
if get_option('libfuzzer')
  fuzz_link_args += '-fsanitize=fuzzer'
else
  fuzz_main += 'replay.c'
endif

foreach name : ['host', 'job', 'log', 'picture', 'preset', 'set', 'shader']
  executable('fuzz_' + name, 'fuzz_' + name + '.c', fuzz_main, link_whole: fuzz_support,
             link_args: fuzz_link_args, dependencies: core)
endforeach
