// A pinhole camera that fits a picture of any shape. page/view.h is its twin in the program.
import { add, combine, cross, dot, mix, norm, normalize, scale, subtract } from "./vectors.js";

/**
 * @typedef {object} View
 * @property {number[]} position
 * @property {number[]} target What it looks at and orbits.
 * @property {number[]} up
 * @property {number} fov In degrees, across the picture's shorter side.
 */
/** @typedef {{width: number, height: number}} Size */

/** @type {(view: View) => number} */
export const distanceOf = (view) => norm(subtract(view.position, view.target));

/**
 * The unit vectors that point right, up and backwards.
 * @param {View} view
 */
export function axesOf(view) {
  const back = normalize(subtract(view.position, view.target));
  const right = normalize(cross(view.up, back));
  return [right, cross(back, right), back];
}

/**
 * How much of the scene the shorter side covers, one unit ahead.
 * @type {(view: View) => number}
 */
export const spanOf = (view) => 2 * Math.tan((view.fov * Math.PI) / 360);

/** @type {(view: View, size: Size) => number} */
export const focalLength = (view, size) => Math.min(size.width, size.height) / spanOf(view);

/**
 * The unit direction through the point (x, y) from the picture's top left corner.
 * @type {(view: View, size: Size, x: number, y: number) => number[]}
 */
export const rayThrough = (view, size, x, y) =>
  normalize(
    combine(axesOf(view), [x - size.width / 2, size.height / 2 - y, -focalLength(view, size)]),
  );

/**
 * Moves the target too, so that the view keeps its direction.
 * @type {(view: View, shift: number[]) => View}
 */
export const shifted = (view, shift) => ({
  ...view,
  position: add(view.position, shift),
  target: add(view.target, shift),
});

/**
 * The view at a share of the way between two. It goes around the target, and not through it.
 * @type {(from: View, to: View, share: number) => View}
 */
export function between(from, to, share) {
  const target = mix(from.target, to.target, share);
  const back = normalize(mix(axesOf(from)[2], axesOf(to)[2], share));
  const distance = distanceOf(from) * (distanceOf(to) / distanceOf(from)) ** share;
  return {
    position: add(target, scale(back, distance)),
    target,
    up: normalize(mix(from.up, to.up, share)),
    fov: from.fov + (to.fov - from.fov) * share,
  };
}

/**
 * Roughly the share of the picture by which things move between two views.
 * @type {(a: View, b: View) => number}
 */
export const difference = (a, b) =>
  (norm(subtract(a.position, b.position)) + norm(subtract(a.target, b.target))) / distanceOf(a) +
  (1 - dot(a.up, b.up)) +
  Math.abs(a.fov - b.fov) / a.fov;

/** @type {(view: View) => boolean} */
export const isUsable = (view) =>
  view.fov >= 1 && view.fov <= 170 && axesOf(view)[0].every(Number.isFinite);
