import { onClick, showPlayButton } from "../common/elements.js";
import { between } from "../common/view.js";

/** The camera takes this long to join the tour from where it is. */
const JOINING_SECONDS = 1;

/**
 * @typedef {object} TourViews
 * @property {import("../common/view.js").View[]} views At least two, evenly spaced in time.
 * @property {number} seconds
 * @property {boolean} loop
 */

export class Tour {
  /**
   * @param {TourViews} path
   * @param {import("../common/navigation.js").Navigation} navigation
   */
  constructor(path, navigation) {
    this.path = path;
    this.navigation = navigation;
    this.playing = false;
    this.time = 0;
    this.origin = navigation.shown;
    this.joined = 0;
    onClick("tour", () => this.setPlaying(!this.playing));
  }

  /** @param {boolean} playing */
  setPlaying(playing) {
    this.playing = playing;
    this.origin = this.navigation.shown;
    this.joined = 0;
    showPlayButton("tour", playing, playing ? "Pause" : "Tour");
  }

  /** @param {number} seconds */
  advance(seconds) {
    if (!this.playing) return;
    const { views, loop } = this.path;
    this.time += seconds;
    this.joined = Math.min(this.joined + seconds / JOINING_SECONDS, 1);
    const isOver = !loop && this.time >= this.path.seconds;
    const place = (isOver ? 1 : (this.time / this.path.seconds) % 1) * (views.length - 1);
    const index = Math.min(Math.floor(place), views.length - 2);
    const onPath = between(views[index], views[index + 1], place - index);
    const eased = isOver ? 1 : this.joined ** 2 * (3 - 2 * this.joined);
    this.navigation.jumpTo(between(this.origin, onPath, eased));
    if (!isOver) return;
    this.time = 0;
    this.setPlaying(false);
  }
}
