import { element, find, setText } from "../common/elements.js";

/**
 * Draws a curve over the steps into a box of 100 by 100, and states its last value.
 * @param {string} id
 * @param {number[][]} points Pairs of a step and a value.
 * @param {(value: number) => number} height
 * @param {(value: number) => string} describe
 */
export function plot(id, points, height, describe) {
  const usable = points.filter(([, value]) => value !== null && Number.isFinite(height(value)));
  element(id).hidden = usable.length === 0;
  if (usable.length === 0) return;
  const heights = usable.map(([, value]) => height(value));
  const [low, high] = [Math.min(...heights), Math.max(...heights)];
  const [[firstStep], [lastStep, lastValue]] = [usable[0], usable[usable.length - 1]];
  const places = usable.map(([step], i) => [
    (100 * (step - firstStep)) / (lastStep - firstStep || 1),
    high > low ? 94 - (88 * (heights[i] - low)) / (high - low) : 50,
  ]);
  find(`${id}-line`, SVGPolylineElement).setAttribute("points", places.join(" "));
  setText(`${id}-value`, describe(lastValue));
}
