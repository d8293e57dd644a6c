unit_tests += ['compiler_log', 'icosphere', 'png', 'queue', 'track']
foreach name : unit_tests
  test(name, executable('test_' + name, 'unit/test_' + name + '.c', 'unit/support.c',
                        dependencies: [core, cmocka]))
endforeach

shared_library('EGL', 'faulty_egl.c', soversion: 1, dependencies: cc.find_library('dl', required: false))

subdir('fuzz')
