// Compiles each fragment shader of shaders.json in WebGL, and draws it at 4 x 4 with u_time at 1.
// Each gives the compiler's log, or else its pixels with the bottom row first.
module.exports = page => page.evaluate(async () => {
  const contexts = ["webgl", "webgl2"].map(kind => {
    const canvas = Object.assign(document.createElement("canvas"), { width: 4, height: 4 });
    const gl = canvas.getContext(kind, { antialias: false, premultipliedAlpha: false });
    ["OES_standard_derivatives", "EXT_shader_texture_lod"].forEach(name => gl.getExtension(name));
    gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
    gl.bufferData(gl.ARRAY_BUFFER, new Float32Array([-1, -1, 3, -1, -1, 3]), gl.STATIC_DRAW);
    gl.enableVertexAttribArray(0);
    gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0);
    return gl;
  });
  return (await (await fetch("shaders.json")).json()).map(fragment => {
    const isNew = fragment.startsWith("#version 300");
    const gl = contexts[Number(isNew)];
    const vertex = (isNew ? "#version 300 es\nin" : "attribute") +
      " vec4 corner; void main() { gl_Position = corner; }";
    const program = gl.createProgram();
    for (const [stage, text] of [[gl.VERTEX_SHADER, vertex], [gl.FRAGMENT_SHADER, fragment]]) {
      const shader = gl.createShader(stage);
      gl.shaderSource(shader, text);
      gl.compileShader(shader);
      if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS))
        return { log: gl.getShaderInfoLog(shader) };
      gl.attachShader(program, shader);
    }
    gl.linkProgram(program);
    gl.useProgram(program);
    gl.uniform1f(gl.getUniformLocation(program, "u_time"), 1);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    const pixels = new Uint8Array(4 * 4 * 4);
    gl.readPixels(0, 0, 4, 4, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
    return { pixels: [...pixels] };
  });
});
