project('glbake', 'c',
  version: '0.2.0',
  license: 'MIT',
  meson_version: '>= 0.61',
  default_options: ['c_std=c11', 'buildtype=release', 'warning_level=2'],
)

cc = meson.get_compiler('c')

# Only the headers of the GL libraries are needed: the libraries are loaded at run time.
osmesa = dependency('osmesa', required: get_option('osmesa'))
isal = dependency('libisal', required: get_option('isal'))
sixel = dependency('libsixel', required: get_option('sixel'))
stb = dependency('stb', required: get_option('stb'), include_type: 'system')
dependencies = [
  dependency('egl').partial_dependency(compile_args: true),
  dependency('glesv2').partial_dependency(compile_args: true),
  osmesa.partial_dependency(compile_args: true),
  dependency('cglm').partial_dependency(compile_args: true),
  stb.partial_dependency(compile_args: true),
  sixel.partial_dependency(compile_args: true),
  dependency('libcjson'),
  dependency('libpng'),
  dependency('libjpeg'),
  dependency('libexif'),
  dependency('libdeflate'),
  dependency('libxxhash', version: '>= 0.8'),
  isal,
  dependency('threads'),
  cc.find_library('dl', required: false),
  cc.find_library('m'),
]

add_project_arguments(
  '-D_GNU_SOURCE',
  '-DGLBAKE_VERSION="@0@"'.format(meson.project_version()),
  '-DHAVE_OSMESA=@0@'.format(osmesa.found().to_int()),
  '-DHAVE_ISAL=@0@'.format(isal.found().to_int()),
  '-DHAVE_STB=@0@'.format(stb.found().to_int()),
  # Fused multiply-adds would make geometry and random numbers differ between processors.
  '-ffp-contract=off',
  # It changes no value, and lets GCC vectorise loops that compare floats.
  '-fno-trapping-math',
  cc.get_supported_arguments('-Wshadow', '-Wmissing-prototypes', '-Wformat=2', '-Wvla'),
  language: 'c',
)

# Linking these would slow every start, so only their headers are used, and src/base/library.c loads
# them. Each has HAVE_OPTION, and NAME_LIBRARY for each of its files.
has_library = {}
foreach feature : [['webp', 'webp/mux.h', ['webp', 'webpmux', 'webpdemux']],
                   ['tinyexr', 'tinyexr.h', ['tinyexr']],
                   ['assimp', 'assimp/cimport.h', ['assimp']],
                   ['sixel', 'sixel.h', ['sixel']]]
  is_found = cc.has_header(feature[1], dependencies: dependencies, required: get_option(feature[0]))
  has_library += {feature[0]: is_found}
  add_project_arguments('-DHAVE_@0@=@1@'.format(feature[0].to_upper(), is_found.to_int()),
                        language: 'c')
  foreach name : is_found ? feature[2] : []
    soname = run_command('scripts/soname', name, cc.cmd_array(), check: true).stdout().strip()
    add_project_arguments('-D@0@_LIBRARY="@1@"'.format(name.to_upper(), soname), language: 'c')
  endforeach
endforeach

# Each folder adds to these lists.
sources = []
hot_sources = [] # those of the sources that have a HOT_LOOP
cli_sources = []
embedded = []
unit_tests = []
subdir('shaders')
subdir('jobs')
embedded += files('data/test-card.png')
foreach folder : ['base', 'image', 'post', 'video', 'compare', 'param', 'scene', 'geometry',
                  'particles', 'gas', 'glsl', 'model', 'host', 'material', 'gl', 'binding', 'layers',
                  'import', 'job', 'render', 'sheet', 'suite', 'mutate', 'cli']
  subdir('src' / folder)
endforeach

sources += custom_target('embedded',
  input: embedded,
  output: 'embedded_files.c',
  command: [find_program('scripts/embed_files.py'), '@OUTPUT@', meson.project_source_root(), '@INPUT@'],
)

sources += custom_target('build_digest',
  output: 'build_digest.c',
  depfile: 'build_digest.d',
  command: [find_program('scripts/digest_sources.py'), '@OUTPUT@', '@DEPFILE@', meson.project_source_root()],
)

includes = include_directories('src')
core = declare_dependency(
  link_with: static_library('core', sources, include_directories: includes, dependencies: dependencies),
  include_directories: includes,
  dependencies: dependencies,
)
glbake = executable('glbake', cli_sources, dependencies: core, install: true)

# These files are made by running glbake.
if not meson.is_cross_build()
  subdir('data')
endif
subdir('bench')

cmocka = dependency('cmocka', required: get_option('tests'))
if cmocka.found()
  subdir('tests')
endif
