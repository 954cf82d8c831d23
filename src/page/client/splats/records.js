// From a batch of splats, as splats/formats/packed.h stores it, to a record of 64 bytes for each:
//
//    0  position and reach, as floats      16  colour and opacity
//   20  scales                             24  rotation
//   32  two bytes for each harmonic from the second on

export const RECORD_BYTES = 64;

const HEADER_BYTES = 32;
const POSITION_PLANES = 9;
/** Where the planes that follow the positions go in a record. */
const PLANE_PLACES = [16, 17, 18, 19, 20, 21, 22, 24, 25, 26];
const FIRST_HARMONIC = 32;
/** The two bytes of two coefficients that are zero. */
const NO_HARMONICS = 0x88808880;

/** @param {string} base64 Of a gzip stream. */
export async function inflate(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; ++i) bytes[i] = text.charCodeAt(i);
  const stream = new Response(bytes).body;
  return new Response(stream && stream.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}

/**
 * @param {ArrayBuffer} batch
 * @param {number} count
 * @param {Float32Array} floats The records.
 */
function unpackPositions(batch, count, floats) {
  const [unit, step, ...center] = new Float32Array(batch, 12, 5);
  const planes = new Uint8Array(batch, HEADER_BYTES);
  const cell = [0, 0, 0];
  for (let i = 0; i < count; ++i) {
    let farthest = 0;
    for (let axis = 0; axis < 3; ++axis) {
      const at = 3 * axis * count + i;
      const zigzag = planes[at] | (planes[at + count] << 8) | (planes[at + 2 * count] << 16);
      cell[axis] += (zigzag >> 1) ^ -(zigzag & 1);
      const away = unit * Math.expm1(Math.abs(cell[axis]) * step);
      floats[16 * i + axis] = center[axis] + (cell[axis] < 0 ? -away : away);
      farthest = Math.max(farthest, away);
    }
    floats[16 * i + 3] = unit + farthest;
  }
}

/** @param {ArrayBuffer} batch */
export function unpackRecords(batch) {
  const [count, , degree] = new Uint32Array(batch, 0, 3);
  const records = new Uint8Array(count * RECORD_BYTES);
  new Uint32Array(records.buffer).fill(NO_HARMONICS);
  unpackPositions(batch, count, new Float32Array(records.buffer));
  const harmonics = Array.from({ length: 2 * degree * (degree + 2) }, (_, i) => FIRST_HARMONIC + i);
  [...PLANE_PLACES, ...harmonics].forEach((place, index) => {
    const plane = new Uint8Array(batch, HEADER_BYTES + (POSITION_PLANES + index) * count, count);
    for (let i = 0; i < count; ++i) records[i * RECORD_BYTES + place] = plane[i];
  });
  return records;
}

/**
 * The size of a splat along its middle axis, and its opacity.
 * @type {(records: Uint8Array, at: number, reach: number) => {radius: number, opacity: number}}
 */
export function outlineOf(records, at, reach) {
  const [x, y, z] = [records[at + 20], records[at + 21], records[at + 22]];
  const middle = x + y + z - Math.max(x, y, z) - Math.min(x, y, z);
  return { radius: reach * Math.exp(middle / 16 - 14), opacity: records[at + 19] / 255 };
}
