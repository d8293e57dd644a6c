// Runs each shader of shaders.json as a PixiJS filter on a sprite of the picture, over black.
const path = require("path");

async function draw({ picture }) {
  const shaders = await (await fetch("/shaders.json")).json();
  const texture = await PIXI.Assets.load(picture);
  const renderer = await PIXI.autoDetectRenderer({
    preference: "webgl", width: texture.width, height: texture.height, background: "black" });
  return shaders.map(({ vertex, fragment, uniforms, samplers }) => {
    const typed = Object.entries(uniforms).map(([name, value]) =>
      [name, { value, type: value.length ? `vec${value.length}<f32>` : "f32" }]);
    const resources = Object.fromEntries(samplers.map(name => [name, texture.source]));
    if (typed.length) resources.given = Object.fromEntries(typed);
    const sprite = new PIXI.Sprite(texture);
    sprite.filters = PIXI.Filter.from(
      { gl: { vertex: vertex ?? PIXI.defaultFilterVert, fragment }, resources });
    const stage = new PIXI.Container({ children: [sprite] });
    renderer.render(stage);
    return renderer.gl.getError() ? null : renderer.canvas.toDataURL();
  });
}

module.exports = async (page, task) => {
  await page.addScriptTag({ path: path.join(process.env.NODE_PATH, "pixi.js/dist/pixi.min.js") });
  return page.evaluate(draw, task);
};
