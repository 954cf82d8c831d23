import { pictureSize } from "../common/controls.js";
import { find } from "../common/elements.js";
import { addressOf, keepDoing, latestOnly, request, sleep } from "./connection.js";
import { drawLines } from "./overlay.js";

/** The limits of web/protocol.h. */
const LONGEST_SIDE = 4096;
const MOST_PIXELS = 2560 * 1600;
const VIEW_MILLISECONDS = 14;

/** @typedef {import("../common/view.js").View} ScreenView */

function frameSize() {
  const { width, height } = pictureSize();
  const longest = Math.max(width, height);
  const share = Math.min(1, LONGEST_SIDE / longest, Math.sqrt(MOST_PIXELS / (width * height)));
  const shrink = (/** @type {number} */ side) => Math.max(Math.floor(side * share), 1);
  return { width: shrink(width), height: shrink(height) };
}

/** Tells the program what to render, and shows the frames that come back. */
export class LiveScreen {
  constructor() {
    this.canvas = find("picture", HTMLCanvasElement);
    this.context = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));
    this.sendView = latestOnly("view", VIEW_MILLISECONDS);
    this.sent = "";
    /** @type {{number: string, image: ImageBitmap, view: ScreenView} | null} */
    this.frame = null;
    /** @type {import("./overlay.js").Drawing[]} */
    this.drawings = [];
    this.near = 0;
    keepDoing(() => this.fetchFrame());
  }

  /** @type {(view: ScreenView, mode: string) => void} */
  look(view, mode) {
    const wish = { ...view, ...frameSize(), mode };
    if (JSON.stringify(wish) === this.sent) return;
    this.sent = JSON.stringify(wish);
    this.sendView(wish);
  }

  /** @type {(drawings: import("./overlay.js").Drawing[], near: number) => void} */
  overlay(drawings, near) {
    this.drawings = drawings;
    this.near = near;
    this.draw();
  }

  /** @private */
  async fetchFrame() {
    if (document.hidden) return sleep(200); // Training then has all of the device.
    const shown = this.frame ? this.frame.number : "0";
    const response = await request(addressOf("frame", { shown }));
    const number = response.headers.get("X-Frame");
    if (!number) return;
    const image = await createImageBitmap(await response.blob());
    if (this.frame) this.frame.image.close();
    this.frame = { number, image, view: JSON.parse(response.headers.get("X-View") || "") };
    this.draw();
  }

  /**
   * Lines go by the frame's own view, so that they stick to the scene.
   * @private
   */
  draw() {
    if (!this.frame) return;
    const { canvas, context } = this;
    const { image, view } = this.frame;
    const size = frameSize();
    const { width, height } = size;
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, size);
    // A frame of another shape, from before a resize or for another browser, is not stretched.
    const fit = Math.min(width, height) / Math.min(image.width, image.height);
    const fitted = [image.width * fit, image.height * fit];
    const fills = Math.hypot(fitted[0] - width, fitted[1] - height) < 3 * fit;
    const [wide, high] = fills ? [width, height] : fitted;
    context.clearRect(0, 0, width, height);
    context.drawImage(image, (width - wide) / 2, (height - high) / 2, wide, high);
    for (const drawing of this.drawings) drawLines(context, view, drawing, this.near);
    canvas.setAttribute("aria-busy", String(image.width < width));
  }
}
