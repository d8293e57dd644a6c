foreach name : unit_tests
  test(name, executable('test_' + name, 'unit/test_' + name + '.c', 'unit/support.c',
                        dependencies: [core, cmocka]))
endforeach
