fuzz_support = static_library('fuzz_support', 'fuzz.c', 'scratch.c', dependencies: core)
fuzz_commands = static_library('fuzz_commands', 'quiet.c', dependencies: core,
                               objects: glbake.extract_all_objects(recursive: false))
fuzz_link_args = ['-Wl,--wrap=file_exists,--wrap=inputs_read']
fuzz_main = []
if get_option('libfuzzer')
  fuzz_link_args += '-fsanitize=fuzzer'
else
  fuzz_main += 'replay.c'
endif

# The function that a target has a stand-in for, so that it starts no other process.
fuzz_stand_ins = {'model': 'isolate_run', 'options': 'watch_fork_rounds', 'report': 'process_run'}

foreach name : ['host', 'import', 'job', 'log', 'model', 'options', 'picture', 'report', 'set',
                'shader']
  wrap = name in fuzz_stand_ins ? ['-Wl,--wrap=' + fuzz_stand_ins[name]] : []
  executable('fuzz_' + name, 'fuzz_' + name + '.c', fuzz_main, link_whole: fuzz_support,
             link_with: fuzz_commands, link_args: fuzz_link_args + wrap, dependencies: core)
endforeach
