import { add, clamp, combine, dot, rotate, scale, subtract } from "./vectors.js";
import { axesOf, between, difference, distanceOf, isUsable, shifted, spanOf } from "./view.js";

const RADIANS_PER_SIDE = 2.5;
const STEEPEST_RADIANS = 1.55;
/** In this time, what is left of a glide shrinks by a factor of e. */
const GLIDE_SECONDS = 0.07;
/** The limits of zooming, against the distance at the start. */
const NEAREST_ZOOM = 1e-3;
const FARTHEST_ZOOM = 1e2;

/**
 * The user's camera. Moves change its goal, and the view that is shown glides there. Drags are in
 * lengths of the picture's shorter side, x right and y down, and the scene follows the pointer.
 */
export class Navigation {
  /** @param {import("./view.js").View} home */
  constructor(home) {
    this.home = home;
    this.goal = home;
    this.shown = home;
    /** Right, up and backwards, in distances to the target a second. */
    this.course = [0, 0, 0];
    /** Hears of each move that the user makes. */
    this.onMove = () => {};
  }

  /** @type {(x: number, y: number) => void} */
  orbit(x, y) {
    const offset = this.turnedOffset(x * RADIANS_PER_SIDE, y * RADIANS_PER_SIDE);
    this.glideTo({ ...this.goal, position: add(this.goal.target, offset) });
  }

  /** @type {(x: number, y: number) => void} */
  lookAround(x, y) {
    const offset = this.turnedOffset(-x * spanOf(this.goal), -y * spanOf(this.goal));
    this.glideTo({ ...this.goal, target: subtract(this.goal.position, offset) });
  }

  /** @type {(x: number, y: number) => void} */
  pan(x, y) {
    const side = spanOf(this.goal) * distanceOf(this.goal);
    this.glideTo(shifted(this.goal, combine(axesOf(this.goal), [-x * side, y * side, 0])));
  }

  /** @param {number} factor Above 1, the target comes nearer. */
  zoom(factor) {
    const atHome = distanceOf(this.home);
    const wanted = distanceOf(this.goal) / factor;
    const distance = clamp(wanted, NEAREST_ZOOM * atHome, FARTHEST_ZOOM * atHome);
    const position = add(this.goal.target, scale(axesOf(this.goal)[2], distance));
    this.glideTo({ ...this.goal, position });
  }

  /** @param {number[]} point Becomes the target. */
  focus(point) {
    this.glideTo({ ...this.goal, target: point });
  }

  reset() {
    this.goal = this.home;
    this.onMove();
  }

  /** @param {import("./view.js").View} view It is levelled. */
  glideTo(view) {
    const level = { ...view, up: this.home.up };
    if (isUsable(level)) this.goal = level;
    this.onMove();
  }

  /** @param {import("./view.js").View} view */
  jumpTo(view) {
    this.goal = view;
    this.shown = view;
  }

  /** @param {number} seconds Since the last call. */
  advance(seconds) {
    if (this.course.some(Boolean)) {
      const [right, , back] = axesOf(this.goal);
      const pace = Math.max(distanceOf(this.goal), distanceOf(this.home) / 4) * seconds;
      const way = combine([right, this.home.up, back], this.course);
      this.glideTo(shifted(this.goal, scale(way, pace)));
    }
    if (this.shown === this.goal) return;
    const next = between(this.shown, this.goal, 1 - Math.exp(-seconds / GLIDE_SECONDS));
    this.shown = isUsable(next) && difference(next, this.goal) > 1e-3 ? next : this.goal;
  }

  /**
   * The way from the target to the camera after a turn, which stops short of straight up or down.
   * @private
   * @type {(sideways: number, upwards: number) => number[]}
   */
  turnedOffset(sideways, upwards) {
    const { up } = this.home;
    const [right, , back] = axesOf({ ...this.goal, up });
    const elevation = Math.asin(clamp(dot(back, up), -1, 1));
    const wanted = clamp(elevation + upwards, -STEEPEST_RADIANS, STEEPEST_RADIANS);
    const raised = rotate(back, right, elevation - wanted);
    return scale(rotate(raised, up, -sideways), distanceOf(this.goal));
  }
}
