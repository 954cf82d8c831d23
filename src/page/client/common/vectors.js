/** @typedef {number[]} Vec Three numbers. */

/** @type {(a: Vec, b: Vec) => Vec} */
export const add = (a, b) => a.map((value, i) => value + b[i]);

/** @type {(a: Vec, b: Vec) => Vec} */
export const subtract = (a, b) => a.map((value, i) => value - b[i]);

/** @type {(a: Vec, factor: number) => Vec} */
export const scale = (a, factor) => a.map((value) => value * factor);

/** @type {(a: Vec, b: Vec) => number} */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/** @type {(a: Vec, b: Vec) => Vec} */
export const cross = (a, b) => [
  a[1] * b[2] - a[2] * b[1],
  a[2] * b[0] - a[0] * b[2],
  a[0] * b[1] - a[1] * b[0],
];

/** @type {(a: Vec) => number} */
export const norm = (a) => Math.hypot(...a);

/** @type {(a: Vec) => Vec} */
export const normalize = (a) => scale(a, 1 / norm(a));

/** @type {(a: Vec, b: Vec, share: number) => Vec} */
export const mix = (a, b, share) => add(a, scale(subtract(b, a), share));

/** @type {(axes: Vec[], weights: Vec) => Vec} */
export const combine = (axes, weights) => axes.map((a, i) => scale(a, weights[i])).reduce(add);

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/**
 * Turns counter-clockwise about a unit axis, by Rodrigues' formula.
 * @type {(a: Vec, axis: Vec, radians: number) => Vec}
 */
export const rotate = (a, axis, radians) =>
  combine(
    [a, cross(axis, a), axis],
    [Math.cos(radians), Math.sin(radians), dot(axis, a) * (1 - Math.cos(radians))],
  );
