import { outlineOf, RECORD_BYTES } from "./records.js";

/** A key has 17 bits for each doubling of the depth, and two passes of a radix sort cover it. */
const DIGIT_BITS = 11;
const DIGITS = 1 << DIGIT_BITS;
const LARGEST_KEY = DIGITS * DIGITS - 1;

/**
 * Turns counts of digits into the place where each digit starts.
 * @param {Uint32Array} counts
 */
function accumulate(counts) {
  for (let digit = 0, sum = 0; digit < DIGITS; ++digit) {
    sum += counts[digit];
    counts[digit] = sum - counts[digit];
  }
}

/** As much of the splats as sorting and picking need. */
export class Cloud {
  /** @param {number} capacity */
  constructor(capacity) {
    this.count = 0;
    this.positions = new Float32Array(3 * capacity);
    this.radii = new Float32Array(capacity);
    this.opacities = new Float32Array(capacity);
    this.depths = new Float32Array(capacity);
    this.halfSorted = new Uint32Array(capacity);
  }

  /** @param {Uint8Array} records */
  add(records) {
    const floats = new Float32Array(records.buffer);
    for (let at = 0; at < records.length; at += RECORD_BYTES, ++this.count) {
      for (let k = 0; k < 3; ++k) this.positions[3 * this.count + k] = floats[at / 4 + k];
      const { radius, opacity } = outlineOf(records, at, floats[at / 4 + 3]);
      this.radii[this.count] = radius;
      this.opacities[this.count] = opacity;
    }
  }

  /**
   * The numbers of the splats that are deeper than `near`, from the farthest.
   * @type {(eye: number[], forward: number[], near: number) => Uint32Array}
   */
  sort(eye, [x, y, z], near) {
    const { count, positions, depths, halfSorted } = this;
    const start = eye[0] * x + eye[1] * y + eye[2] * z;
    // The bits of positive floats rise with their values.
    const keys = new Int32Array(depths.buffer);
    const [nearBits] = new Int32Array(Float32Array.of(near).buffer);
    const [low, high] = [new Uint32Array(DIGITS), new Uint32Array(DIGITS)];
    let visible = 0;
    for (let i = 0; i < count; ++i) {
      const at = 3 * i;
      depths[i] = positions[at] * x + positions[at + 1] * y + positions[at + 2] * z - start;
      const key = keys[i] > nearBits ? Math.max(LARGEST_KEY - ((keys[i] - nearBits) >> 6), 0) : -1;
      keys[i] = key;
      if (key < 0) continue;
      ++low[key & (DIGITS - 1)];
      ++high[key >> DIGIT_BITS];
      ++visible;
    }
    accumulate(low);
    accumulate(high);
    for (let i = 0; i < count; ++i) {
      if (keys[i] >= 0) halfSorted[low[keys[i] & (DIGITS - 1)]++] = i;
    }
    const order = new Uint32Array(visible);
    for (let place = 0; place < visible; ++place) {
      const i = halfSorted[place];
      order[high[keys[i] >> DIGIT_BITS]++] = i;
    }
    return order;
  }

  /**
   * How far along a ray half of its light is absorbed, if it ever is. Splats count as balls.
   * @type {(origin: number[], direction: number[], near: number) => number | null}
   */
  pick(origin, direction, near) {
    const { positions, radii, opacities } = this;
    const hits = [];
    for (let i = 0; i < this.count; ++i) {
      const x = positions[3 * i] - origin[0];
      const y = positions[3 * i + 1] - origin[1];
      const z = positions[3 * i + 2] - origin[2];
      const depth = x * direction[0] + y * direction[1] + z * direction[2];
      const miss = (x * x + y * y + z * z - depth * depth) / radii[i] ** 2;
      if (depth > near && miss < 9) hits.push({ depth, alpha: opacities[i] * Math.exp(-miss / 2) });
    }
    let transmittance = 1;
    for (const { depth, alpha } of hits.sort((a, b) => a.depth - b.depth)) {
      transmittance *= 1 - alpha;
      if (transmittance < 0.5) return depth;
    }
    return null;
  }
}
