import { clamp } from "../common/vectors.js";

/** The shares of each side that a moving picture may have. A short ladder does not shimmer. */
const RESOLUTION_LADDER = [1, 0.8, 0.64, 0.5, 0.4, 0.3];
/** Between the two, a step up cannot make the next frames too slow. */
const SLOW_FRAME_SECONDS = 1 / 27;
const QUICK_FRAME_SECONDS = 1 / 50;
/** The evidence for a step, in seconds of slow or of quick frames. */
const SECONDS_TO_LOWER = 0.15;
const SECONDS_TO_RAISE = 1.5;

/** Finds the resolution at which a moving view stays smooth. */
export class Resolution {
  constructor() {
    this.rung = 0;
    this.evidence = 0;
  }

  /** @param {number} seconds Between two frames of a moving view. */
  measured(seconds) {
    if (seconds > SLOW_FRAME_SECONDS) this.evidence += seconds / SECONDS_TO_LOWER;
    if (seconds < QUICK_FRAME_SECONDS) this.evidence -= seconds / SECONDS_TO_RAISE;
    if (Math.abs(this.evidence) < 1) return;
    this.rung = clamp(this.rung + Math.sign(this.evidence), 0, RESOLUTION_LADDER.length - 1);
    this.evidence = 0;
  }

  /** @param {import("../common/view.js").Size} size At rest. */
  whileMoving({ width, height }) {
    const share = RESOLUTION_LADDER[this.rung];
    return { width: Math.ceil(width * share), height: Math.ceil(height * share) };
  }
}
