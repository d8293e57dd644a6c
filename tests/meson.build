unit_tests += ['compiler_log', 'gas', 'icosphere', 'machine', 'png', 'queue', 'track']
foreach name : unit_tests
  test(name, executable('test_' + name, 'unit/test_' + name + '.c', dependencies: [core, cmocka]))
endforeach

shared_library('EGL', 'support/faulty_egl.c', soversion: 1, dependencies: cc.find_library('dl', required: false))
shared_library('other_libm', 'support/other_libm.c', c_args: '-fno-builtin',
               dependencies: [cc.find_library('dl', required: false), cc.find_library('m')])

# glbake with its hot loops built for the narrowest vectors, whose numbers must be the same.
executable('glbake_narrow', hot_sources, objects: glbake.extract_all_objects(recursive: false),
           c_args: ['-DONE_TARGET', '-fno-tree-vectorize'], dependencies: core,
           override_options: 'optimization=1')

subdir('fuzz')
