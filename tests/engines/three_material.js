// Draws each shader of shaders.json as a three.js ShaderMaterial on a square of side 2, over black.
// With no `camera` the square fills the picture.
const fs = require("fs");
const path = require("path");

async function draw({ picture, camera: view, rotation }) {
  const THREE = await import("/three/three.module.js");
  const texture = await new THREE.TextureLoader().loadAsync(picture);
  Object.assign(texture, { generateMipmaps: false, minFilter: THREE.LinearFilter });
  const renderer = new THREE.WebGLRenderer();
  renderer.setSize(texture.image.width, texture.image.height);
  renderer.setClearColor("black", 1);
  const camera = view ? new THREE.PerspectiveCamera(view.fov, 1, view.near, view.far) : new THREE.Camera();
  if (view) {
    camera.position.set(...view.position);
    camera.lookAt(0, 0, 0);
  }
  const shaders = await (await fetch("/shaders.json")).json();
  return shaders.map(({ vertex, fragment, uniforms, samplers, defines }) => {
    const values = [...Object.entries(uniforms), ...samplers.map(name => [name, texture])];
    const square = new THREE.Mesh(new THREE.PlaneGeometry(2, 2), new THREE.ShaderMaterial({
      vertexShader: vertex, fragmentShader: fragment, defines: defines ?? {}, transparent: true,
      uniforms: Object.fromEntries(values.map(([name, value]) => [name, { value }])) }));
    square.rotation.y = THREE.MathUtils.degToRad(rotation ?? 0);
    square.frustumCulled = false;
    let failed = false;
    renderer.debug.onShaderError = () => { failed = true; };
    renderer.render(square, camera);
    return failed ? null : renderer.domElement.toDataURL();
  });
}

module.exports = async (page, task) => {
  await page.route("**/three/*", route => route.fulfill({
    contentType: "text/javascript",
    body: fs.readFileSync(
      path.join(process.env.NODE_PATH, "three/build", path.basename(route.request().url()))) }));
  return page.evaluate(draw, task);
};
