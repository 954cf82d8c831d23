import { element, find } from "../common/elements.js";
import { add, combine, cross, dot, subtract } from "../common/vectors.js";
import { axesOf } from "../common/view.js";
import { latestOnly } from "./connection.js";

const CROP_MILLISECONDS = 80;
/** The program's news may be older than a change for this long. */
const SETTLING_MILLISECONDS = 1500;
const THINNEST_SHARE = 0.01;

/** Six sliders for the crop box's faces, along its axes and from the scene's middle. */
export class CropTool {
  /** @param {() => void} onChange */
  constructor(onChange) {
    this.onChange = onChange;
    this.send = latestOnly("crop", CROP_MILLISECONDS);
    this.checkbox = find("crop", HTMLInputElement);
    this.sliders = [0, 1, 2].map((axis) =>
      ["low", "high"].map((face) => find(`crop-${axis}-${face}`, HTMLInputElement)),
    );
    /** @type {import("./protocol").Box | null} */
    this.box = null;
    this.frame = { middle: [0, 0, 0], size: 1, axes: [[1, 0, 0], [0, 1, 0], [0, 0, 1]] };
    this.changedAt = -Infinity;
    element("crop-tool").addEventListener("input", () => this.change());
  }

  /**
   * @param {import("./protocol").Model} model
   * @param {import("./protocol").Box | null} box The program's.
   */
  follow({ home, middle, size }, box) {
    if (performance.now() - this.changedAt < SETTLING_MILLISECONDS) return;
    const [right] = axesOf(home);
    this.frame = { middle, size, axes: box ? box.axes : [right, cross(home.up, right), home.up] };
    if (JSON.stringify(box) === JSON.stringify(this.box)) return;
    if (box) this.placeSliders(box);
    this.show(box);
  }

  /**
   * @private
   * @param {import("./protocol").Box} box
   */
  placeSliders({ center, size, axes }) {
    this.sliders.forEach((pair, axis) => {
      const offset = dot(subtract(center, this.frame.middle), axes[axis]);
      const faces = [-1, 1].map((side) => (offset + (side * size[axis]) / 2) / this.frame.size);
      const reach = Math.max(1.5, ...faces.map(Math.abs));
      faces.forEach((value, i) => Object.assign(pair[i], { min: -reach, max: reach, value }));
    });
  }

  /** @private */
  change() {
    const { middle, size, axes } = this.frame;
    const faces = this.sliders.map((pair) => pair.map((slider) => slider.valueAsNumber));
    const box = {
      center: add(middle, combine(axes, faces.map(([low, high]) => (size * (low + high)) / 2))),
      size: faces.map(([low, high]) => size * Math.max(Math.abs(high - low), THINNEST_SHARE)),
      axes,
    };
    this.changedAt = performance.now();
    this.show(this.checkbox.checked ? box : null);
    this.send(this.box || {});
  }

  /**
   * @private
   * @param {import("./protocol").Box | null} box
   */
  show(box) {
    this.box = box;
    this.checkbox.checked = box !== null;
    element("crop-faces").hidden = box === null;
    this.onChange();
  }
}
