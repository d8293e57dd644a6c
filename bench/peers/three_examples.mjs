// three_examples.mjs FILE...: prints, as JSON, the shaders that these modules of three.js export.
import { pathToFileURL } from "url";

const numbers = value => Array.isArray(value) ? value.flatMap(numbers) : value.toArray?.() ?? +value;
const shaders = {};
for (const file of process.argv.slice(2)) {
  for (const [name, shader] of Object.entries(await import(pathToFileURL(file)))) {
    if (!shader.fragmentShader) continue;
    const given = Object.entries(shader.uniforms ?? {}).filter(
      ([, { value }]) => value != null && value.length !== 0);
    shaders[name] = {
      vertex: shader.vertexShader, fragment: shader.fragmentShader, defines: shader.defines ?? {},
      uniforms: Object.fromEntries(given.map(([key, { value }]) => [key, numbers(value)])) };
  }
}
console.log(JSON.stringify(shaders));
