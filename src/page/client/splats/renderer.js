import { element } from "../common/elements.js";
import { axesOf, focalLength } from "../common/view.js";
import { RECORD_BYTES } from "./records.js";

/** An instance of a single quad would leave most of a GPU's lanes idle. */
const QUADS_PER_INSTANCE = 2048;
const TEXELS_PER_RECORD = RECORD_BYTES / 16;

/** @param {WebGL2RenderingContext} gl */
function linkProgram(gl) {
  const program = /** @type {WebGLProgram} */ (gl.createProgram());
  const stages = { "vertex-shader": gl.VERTEX_SHADER, "fragment-shader": gl.FRAGMENT_SHADER };
  for (const [id, stage] of Object.entries(stages)) {
    const shader = /** @type {WebGLShader} */ (gl.createShader(stage));
    gl.shaderSource(shader, element(id).textContent || "");
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS) && !gl.isContextLost()) {
    throw new Error(`its graphics driver refused the shaders (${gl.getProgramInfoLog(program)})`);
  }
  return program;
}

/** A texture that the shader reads as one long list. */
class TextureList {
  /**
   * @param {WebGL2RenderingContext} gl
   * @param {number} unit
   * @param {1 | 4} channels
   * @param {number} length In texels.
   */
  constructor(gl, unit, channels, length) {
    this.gl = gl;
    this.unit = gl.TEXTURE0 + unit;
    this.channels = channels;
    this.width = gl.getParameter(gl.MAX_TEXTURE_SIZE);
    gl.activeTexture(this.unit);
    gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
    const format = channels === 1 ? gl.R32UI : gl.RGBA32UI;
    gl.texStorage2D(gl.TEXTURE_2D, 1, format, this.width, Math.ceil(length / this.width));
  }

  /** @type {(first: number, words: Uint32Array) => void} */
  write(first, words) {
    const { gl, channels, width } = this;
    const format = channels === 1 ? gl.RED_INTEGER : gl.RGBA_INTEGER;
    const end = first + words.length / channels;
    gl.activeTexture(this.unit);
    for (let at = first; at < end; ) {
      const [x, y] = [at % width, Math.floor(at / width)];
      const columns = Math.min(width - x, end - at);
      const rows = columns === width ? Math.floor((end - at) / width) : 1;
      const part = words.subarray((at - first) * channels);
      gl.texSubImage2D(gl.TEXTURE_2D, 0, x, y, columns, rows, format, gl.UNSIGNED_INT, part);
      at += columns * rows;
    }
  }
}

/** All that lives in one WebGL context. After that is lost, a new renderer takes over. */
export class Renderer {
  /** @param {WebGL2RenderingContext} gl */
  static capacity(gl) {
    return gl.getParameter(gl.MAX_TEXTURE_SIZE) ** 2 / TEXELS_PER_RECORD;
  }

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {{count: number, near: number, background: number[]}} settings
   */
  constructor(gl, { count, near, background: [red, green, blue] }) {
    const program = linkProgram(gl);
    this.gl = gl;
    this.uniform = (/** @type {string} */ name) => gl.getUniformLocation(program, name);
    this.records = new TextureList(gl, 0, 4, count * TEXELS_PER_RECORD);
    this.order = new TextureList(gl, 1, 1, count);
    this.texels = 0;
    this.visible = 0;
    /** @type {WebGLSync | null} */
    this.fence = null;

    const corners = [0, 1, 2, 2, 1, 3];
    const indices = new Uint16Array(corners.length * QUADS_PER_INSTANCE).map(
      (_, i) => 4 * Math.floor(i / corners.length) + corners[i % corners.length],
    );
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, indices, gl.STATIC_DRAW);
    gl.useProgram(program);
    gl.uniform1i(this.uniform("order"), 1);
    gl.uniform1i(this.uniform("quadsPerInstance"), QUADS_PER_INSTANCE);
    gl.uniform1f(this.uniform("near"), near);
    gl.enable(gl.BLEND);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
    gl.clearColor(red, green, blue, 1);
  }

  /** @param {Uint8Array} records */
  add(records) {
    this.records.write(this.texels, new Uint32Array(records.buffer));
    this.texels += (records.length / RECORD_BYTES) * TEXELS_PER_RECORD;
  }

  /** @param {Uint32Array} order */
  reorder(order) {
    this.order.write(0, order);
    this.visible = order.length;
  }

  /** Whether the GPU is still at the last frame. Frames that queue up would lag behind the hand. */
  isBusy() {
    const { gl, fence } = this;
    return fence !== null && gl.getSyncParameter(fence, gl.SYNC_STATUS) === gl.UNSIGNALED;
  }

  /**
   * @param {import("../common/view.js").View} view
   * @param {import("../common/view.js").Size} size
   */
  draw(view, size) {
    const { gl, uniform } = this;
    if (gl.canvas.width !== size.width || gl.canvas.height !== size.height) {
      Object.assign(gl.canvas, size);
    }
    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    gl.uniform1i(uniform("count"), this.visible);
    gl.uniformMatrix3fv(uniform("axes"), false, axesOf(view).flat());
    gl.uniform3fv(uniform("eye"), view.position);
    gl.uniform2f(uniform("size"), size.width, size.height);
    gl.uniform1f(uniform("focal"), focalLength(view, size));
    gl.clear(gl.COLOR_BUFFER_BIT);
    const instances = Math.ceil(this.visible / QUADS_PER_INSTANCE);
    gl.drawElementsInstanced(gl.TRIANGLES, 6 * QUADS_PER_INSTANCE, gl.UNSIGNED_SHORT, 0, instances);
    gl.deleteSync(this.fence);
    this.fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
  }
}
