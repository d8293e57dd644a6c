// Draws ISF shaders with interactive-shader-format in Chromium: isf.js CHROMIUM TASK.json
// Each shader's picture goes to its `out` as bytes, bottom row first. Each refusal is printed as a
// line of JSON. Chromium draws with Mesa, as glbake does, so that sin() and its kin are the same.
const fs = require("fs");
const esbuild = require("esbuild");
const { chromium } = require("playwright-core");

const [executablePath, taskPath] = process.argv.slice(2);
const task = JSON.parse(fs.readFileSync(taskPath));

function bundle() {
  return esbuild.buildSync({
    stdin: { contents: `window.ISF = require("interactive-shader-format/src/main.js");`,
      resolveDir: process.env.NODE_PATH },
    bundle: true,
    external: ["crypto"], banner: { js: "var require = () => ({});" }, write: false,
    logLevel: "error",
  }).outputFiles[0].text;
}

// Each mend brings the library to the specification in one respect.
function installMends() {
  const drawPasses = function (canvas) {
    const gl = this.gl;
    this.program.use();
    this.setDateUniforms();
    const targets = this.model.passes.filter(pass => pass.target);
    gl.activeTexture(gl.TEXTURE0 + 31);
    for (const { buffer, width, height } of targets) {
      const side = formula => Math.max(1, Math.floor(this.evaluateSize(canvas, formula)));
      buffer.setSize(side(width), side(height));
      this.setValue(`_${buffer.name}_imgSize`, [buffer.width, buffer.height]);
      this.setValue(`_${buffer.name}_imgRect`, [0, 0, 1, 1]);
    }
    const bind = (buffer, texture) => {
      gl.bindFramebuffer(gl.FRAMEBUFFER, buffer.fbo);
      gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture.texture, 0);
    };
    for (const { buffer } of targets.filter(pass => !pass.persistent)) {
      bind(buffer, buffer.readTexture());
      gl.clear(gl.COLOR_BUFFER_BIT);
    }
    this.model.passes.forEach(({ target, buffer }, index) => {
      this.contextState.reset();
      for (const pass of targets)
        pass.buffer.readTexture().bind(this.program.getUniformLocation(pass.target));
      if (target) bind(buffer, buffer.writeTexture());
      else gl.bindFramebuffer(gl.FRAMEBUFFER, null);
      const { width, height } = target ? buffer : canvas;
      this.setValue("PASSINDEX", index);
      this.setValue("RENDERSIZE", [width, height]);
      gl.viewport(0, 0, width, height);
      gl.drawArrays(gl.TRIANGLES, 0, 6);
      buffer.flip();
    });
    const last = this.model.passes.at(-1);
    if (last.target) this.paintToScreen(canvas, last.buffer);
  };
  window.MENDS = {
    passes: renderer => { renderer.draw = drawPasses; },
    // The library cuts a call's second argument off at its first comma, and takes IMG_PIXEL's
    // pixels for the frame's.
    calls: (renderer, parser) => {
      parser.replaceSpecialFunctions = source => `
        #define IMG_NORM_PIXEL texture2D
        #define SIZED_PIXEL(i, size, p) texture2D(i, (p) / size)
        #define THIS_PIXEL(i) texture2D(i, isf_FragNormCoord)
        ` + source.replace(/\bIMG_PIXEL\s*\(\s*(\w+)\s*,/g, "SIZED_PIXEL($1, _$1_imgSize,")
        .replace(/\bIMG_THIS_(NORM_)?PIXEL\b/g, "THIS_PIXEL")
        .replace(/\bIMG_SIZE\((\w+)\)/g, "_$1_imgSize");
    },
    // ISF's home is desktop GL, which has only full precision. The library leaves samplers at lowp
    // and shows a last target at mediump, for which Mesa takes floats of 16 bits.
    precision: renderer => {
      const gl = renderer.gl;
      const give = gl.shaderSource.bind(gl);
      gl.shaderSource = (shader, source) => give(shader,
        "precision highp sampler2D;" + source.replace(/\b(lowp|mediump)\b/g, "highp"));
      renderer.setupPaintToScreen();
    },
  };
}

async function draw([shader, { side, fps, frame, date }]) {
  const canvas = Object.assign(document.createElement("canvas"), { width: side, height: side });
  const gl = canvas.getContext("webgl", { antialias: false, premultipliedAlpha: false });
  ["OES_texture_float", "OES_texture_float_linear"].forEach(name => gl.getExtension(name));
  gl.pixelStorei(gl.UNPACK_COLORSPACE_CONVERSION_WEBGL, gl.NONE);
  try {
    const renderer = new ISF.Renderer(gl);
    const parser = new ISF.Parser();
    shader.mends.forEach(name => MENDS[name](renderer, parser));
    parser.parse(shader.fragment, shader.vertex);
    renderer.sourceChanged(parser.fragmentShader, parser.vertexShader, parser);
    if (!renderer.valid) return { refusal: String(renderer.error.message ?? renderer.error) };
    // Pictures take the texture units after those that draw() gives to the passes.
    renderer.contextState.textureIndex = parser.passes.length + 1;
    for (const [name, src] of Object.entries(shader.pictures)) {
      const picture = Object.assign(new Image(), { src });
      await picture.decode();
      // The library declares what a shader imports, and leaves the loading to its caller.
      renderer.uniforms[name].texture ??= new (renderer.renderBuffers[0].textures[0].constructor)(
        {}, renderer.contextState);
      renderer.setValue(name, picture);
      gl.activeTexture(gl.TEXTURE0 + 31);
    }
    Object.entries(shader.values).forEach(([name, value]) => renderer.setValue(name, value));
    for (let step = parser.passes.some(pass => pass.target) ? 0 : frame; step <= frame; step++) {
      renderer.setDateUniforms = () => Object.entries({
        TIME: step / fps, TIMEDELTA: step && 1 / fps, FRAMEINDEX: step,
        DATE: [...date, step / fps],
      }).forEach(([name, value]) => renderer.setValue(name, value));
      renderer.draw(canvas);
    }
    const pixels = new Uint8Array(side * side * 4);
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    gl.readPixels(0, 0, side, side, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
    return { pixels: btoa(Array.from(pixels, byte => String.fromCharCode(byte)).join("")) };
  } catch (error) {
    return { refusal: String(error.message ?? error) };
  } finally {
    gl.getExtension("WEBGL_lose_context").loseContext();
  }
}

async function main() {
  const browser = await chromium.launch({
    executablePath, env: { ...process.env, EGL_PLATFORM: "surfaceless" },
    args: ["--use-gl=angle", "--use-angle=gl-egl", "--ignore-gpu-blocklist", "--enable-gpu"] });
  try {
    const page = await browser.newPage();
    await page.addScriptTag({ content: bundle() });
    await page.evaluate(installMends);
    console.error("Chromium draws with", await page.evaluate(() => {
      const gl = document.createElement("canvas").getContext("webgl");
      return gl.getParameter(gl.getExtension("WEBGL_debug_renderer_info").UNMASKED_RENDERER_WEBGL);
    }));
    for (const shader of task.shaders) {
      for (const [name, path] of Object.entries(shader.pictures))
        shader.pictures[name] = `data:;base64,${fs.readFileSync(path).toString("base64")}`;
      const { pixels, refusal } = await page.evaluate(draw, [shader, task.settings]);
      if (pixels) fs.writeFileSync(shader.out, Buffer.from(pixels, "base64"));
      else console.log(JSON.stringify([shader.out, refusal]));
    }
  } finally {
    await browser.close();
  }
}

main();
