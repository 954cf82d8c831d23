import { pictureSize } from "../common/controls.js";
import { announce } from "../common/elements.js";
import { scale } from "../common/vectors.js";
import { axesOf } from "../common/view.js";
import { Renderer } from "./renderer.js";
import { Resolution } from "./resolution.js";

/** A shorter pause is part of a drag. */
const REST_MILLISECONDS = 180;

/** @typedef {import("../common/view.js").View} StageView */

/** Keeps the canvas up to date. It draws with the last order while the worker sorts the next. */
export class Stage {
  /**
   * @param {WebGL2RenderingContext} gl
   * @param {import("./splat_worker.js").SplatWorker} worker
   * @param {ConstructorParameters<typeof Renderer>[1]} settings
   */
  constructor(gl, worker, settings) {
    this.worker = worker;
    this.near = settings.near;
    this.renderer = new Renderer(gl, settings);
    this.resolution = new Resolution();
    /** @type {Uint8Array[]} Kept for a new context. */
    this.batches = [];
    this.isSorting = false;
    /** @type {{view?: StageView, batches: number}} */
    this.sorted = { batches: 0 };
    /** @type {{view?: StageView, sorted?: object, size?: string, time: number, moved?: boolean}} */
    this.drawn = { time: 0 };
    this.movedAt = -Infinity;

    gl.canvas.addEventListener("webglcontextlost", (event) => {
      event.preventDefault(); // Otherwise it is not restored.
      announce("The browser has reset its graphics. The picture comes back in a moment.");
    });
    gl.canvas.addEventListener("webglcontextrestored", () => {
      this.renderer = new Renderer(gl, settings);
      for (const records of this.batches) this.renderer.add(records);
      this.sorted = { batches: 0 };
      announce("");
    });
  }

  /** @param {Uint8Array} records */
  add(records) {
    this.batches.push(records);
    this.renderer.add(records);
  }

  /**
   * Does what is due, and returns what the canvas then shows: "nothing", a "rough" picture, or the
   * "sharp" one of this view with all batches so far.
   * @param {StageView} view
   */
  update(view) {
    if (this.renderer.gl.isContextLost()) return "nothing";
    const isSorted = this.sorted.view === view && this.sorted.batches === this.batches.length;
    if (!isSorted && !this.isSorting && this.batches.length > 0) this.sort(view);
    if (this.sorted.batches === 0) return "nothing";
    if (this.renderer.isBusy()) return "rough";

    const time = performance.now();
    const moved = this.drawn.view !== undefined && this.drawn.view !== view;
    if (moved) this.movedAt = time;
    if (moved && this.drawn.moved) this.resolution.measured((time - this.drawn.time) / 1000);
    const rests = time - this.movedAt > REST_MILLISECONDS;
    const pixels = rests ? pictureSize() : this.resolution.whileMoving(pictureSize());
    const size = JSON.stringify(pixels);
    if (!moved && this.drawn.sorted === this.sorted && this.drawn.size === size) {
      this.drawn.moved = false;
      return rests && isSorted ? "sharp" : "rough";
    }
    this.renderer.draw(view, pixels);
    this.drawn = { view, sorted: this.sorted, size, time, moved };
    return "rough";
  }

  /**
   * @private
   * @param {StageView} view
   */
  async sort(view) {
    const [batches, start] = [this.batches.length, performance.now()];
    this.isSorting = true;
    const forward = scale(axesOf(view)[2], -1);
    this.renderer.reorder(await this.worker.call("sort", view.position, forward, this.near));
    this.isSorting = false;
    this.sorted = { view, batches };
    performance.clearMeasures("sort");
    performance.measure("sort", { start });
  }
}
