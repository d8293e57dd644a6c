// Loads a sheet in each of Phaser's three ways, and draws every frame of an animation.
const path = require("path");

async function draw({ sheets, size, origin, background }) {
  const LOADERS = {
    json: (load, key) => load.atlas(key, `${key}.png`, `${key}.json`),
    aseprite: (load, key) => load.aseprite(key, `${key}.png`, `${key}.aseprite.json`),
    phaser: (load, key) =>
      load.multiatlas(key, `${key}.phaser.json`).animation(`${key}-anims`, `${key}.anims.json`),
  };
  const scene = await new Promise(resolve => new Phaser.Game({
    type: Phaser.WEBGL, width: size[0], height: size[1], backgroundColor: background,
    audio: { noAudio: true }, render: { antialiasGL: false },
    scene: {
      preload() { for (const { format, key } of sheets) LOADERS[format](this.load, key); },
      create() { resolve(this); },
    },
  }));
  const results = [];
  for (const { format, key, name } of sheets) {
    if (format === "aseprite") scene.anims.createFromAseprite(key);
    if (format === "json") {
      const { animations, meta } = scene.textures.get(key).customData;
      scene.anims.create({ key: name, frames: animations[name].map(frame => ({ key, frame })),
        frameRate: meta.playback[name].fps, repeat: meta.playback[name].loop ? -1 : 0 });
    }
    const sprite = scene.add.sprite(...origin, key).play(name);
    const { frames, duration, repeat } = sprite.anims.currentAnim;
    const pictures = [];
    for (const frame of frames) {
      sprite.anims.pause(frame);
      pictures.push((await new Promise(resolve => scene.renderer.snapshot(resolve))).src);
    }
    sprite.destroy();
    results.push({ pictures, duration, repeat });
  }
  return results;
}

module.exports = async (page, task) => {
  await page.addScriptTag({ path: path.join(process.env.NODE_PATH, "phaser/dist/phaser.min.js") });
  return page.evaluate(draw, task);
};
