sources += files(
  'billows.c',
  'burst.c',
  'emitter.c',
  'icosphere.c',
  'layout.c',
)

sources += files(
  '../layers/particles_effect.c',
  '../layers/particles_keys.c',
  '../layers/particles_quad.c',
)
embedded += files(
  '../../shaders/particles_effect.frag',
  '../../shaders/particles_effect.vert',
  '../../shaders/particles_puff.glsl',
  '../../shaders/particles_varyings.glsl',
)
