// Lines in the scene, over the picture.
import { add, combine, dot, mix, subtract } from "../common/vectors.js";
import { axesOf, focalLength } from "../common/view.js";

/** @typedef {{color: string, lines: number[][][]}} Drawing Each line has two ends. */

const CORNERS = [[-1, -1], [1, -1], [1, 1], [-1, 1]];

/**
 * @param {import("./protocol").Model} model
 * @returns {Drawing[]} A pyramid for each photo.
 */
export function cameraDrawings({ cameras, size }) {
  const depth = size / 15;
  /** @param {import("./protocol").PhotoCamera} camera */
  const pyramid = ({ position, axes, slopes }) => {
    const base = CORNERS.map(([x, y]) =>
      add(position, combine(axes, [x * slopes[0] * depth, y * slopes[1] * depth, -depth])),
    );
    return base.flatMap((corner, i) => [[position, corner], [corner, base[(i + 1) % 4]]]);
  };
  return [
    { color: "#ffffffd0", lines: cameras.filter((one) => one.trains).flatMap(pyramid) },
    { color: "#62d0ff", lines: cameras.filter((one) => !one.trains).flatMap(pyramid) },
  ];
}

/**
 * @param {import("./protocol").Box} box
 * @returns {Drawing}
 */
export function boxDrawing({ center, size, axes }) {
  /** @type {(signs: number[]) => number[]} */
  const corner = (signs) => add(center, combine(axes, size.map((s, i) => (signs[i] * s) / 2)));
  const lines = CORNERS.flatMap(([a, b]) => [
    [corner([-1, a, b]), corner([1, a, b])],
    [corner([a, -1, b]), corner([a, 1, b])],
    [corner([a, b, -1]), corner([a, b, 1])],
  ]);
  return { color: "#ffb847", lines };
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {import("../common/view.js").View} view
 * @param {Drawing} drawing
 * @param {number} near Lines are cut off at this depth.
 */
export function drawLines(context, view, { color, lines }, near) {
  const { canvas } = context;
  const [axes, focal] = [axesOf(view), focalLength(view, canvas)];
  context.beginPath();
  for (const line of lines) {
    const [a, b] = line.map((end) => axes.map((axis) => dot(subtract(end, view.position), axis)));
    if (a[2] > -near && b[2] > -near) continue;
    const ends = [a, b].map((end) =>
      end[2] > -near ? mix(a, b, (-near - a[2]) / (b[2] - a[2])) : end,
    );
    ends.forEach(([x, y, z], i) => {
      const [left, top] = [canvas.width / 2 - (focal * x) / z, canvas.height / 2 + (focal * y) / z];
      context[i === 0 ? "moveTo" : "lineTo"](left, top);
    });
  }
  context.strokeStyle = color;
  context.lineWidth = (1.25 * canvas.width) / canvas.clientWidth;
  context.stroke();
}
