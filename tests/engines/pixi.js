// Draws every frame of each sheet's animation with PixiJS. Each item of `sheets` is a list of
// layers, drawn over one another.
const path = require("path");

async function loadSprite({ file, name, blendMode, textureOptions }) {
  const sheet = await PIXI.Assets.load({ src: file, data: { textureOptions } });
  const sprite = sheet.linkedSheets.length
    ? PIXI.AnimatedSprite.fromFrames(sheet.data.animations[name])
    : new PIXI.AnimatedSprite(sheet.animations[name]);
  return Object.assign(sprite, { blendMode: blendMode ?? "normal", updateAnchor: true });
}

async function draw({ sheets, size, origin, background, scale }) {
  const renderer = await PIXI.autoDetectRenderer({
    preference: "webgl", width: size[0], height: size[1], background, resolution: scale ?? 1 });
  const results = [];
  for (const layers of sheets) {
    const stage = new PIXI.Container({ x: origin[0], y: origin[1] });
    for (const layer of layers) stage.addChild(await loadSprite(layer));
    results.push(stage.children[0].textures.map((_, number) => {
      for (const sprite of stage.children) sprite.gotoAndStop(number);
      renderer.render(stage);
      return renderer.canvas.toDataURL();
    }));
  }
  return results;
}

module.exports = async (page, task) => {
  await page.addScriptTag({ path: path.join(process.env.NODE_PATH, "pixi.js/dist/pixi.min.js") });
  await page.addScriptTag({ content: String(loadSprite) });
  return page.evaluate(draw, task);
};
