sources += files(
  'atlas.c',
  'atlas_aseprite.c',
  'atlas_cocos.c',
  'atlas_css.c',
  'atlas_godot.c',
  'atlas_json.c',
  'atlas_libgdx.c',
  'atlas_phaser.c',
  'bleed.c',
  'export.c',
  'folder.c',
  'gather.c',
  'layout.c',
  'max_rects.c',
  'pack.c',
  'page.c',
  'plan.c',
  'preview.c',
  'sheet.c',
  'tile.c',
)
embedded += files('preview.html')
unit_tests += 'pack'
