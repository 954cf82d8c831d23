// All that the two pages share of their navigation.
import { keepViewInAddress, linkTo } from "./address.js";
import { element, find, onClick, toast } from "./elements.js";
import { followKeys } from "./keys.js";
import { followPointers } from "./pointers.js";
import { rayThrough } from "./view.js";

/** More pixels than this to a CSS pixel cost time, and show little more. */
const FINEST_PIXEL_RATIO = 2;

/** The size on screen of the element with the picture, in the pixels that are worth drawing. */
export function pictureSize() {
  const ratio = Math.min(devicePixelRatio, FINEST_PIXEL_RATIO);
  const { clientWidth, clientHeight } = element("picture");
  const pixels = (/** @type {number} */ length) => Math.max(Math.round(length * ratio), 1);
  return { width: pixels(clientWidth), height: pixels(clientHeight) };
}

/** @param {import("./navigation.js").Navigation} navigation */
async function copyLink(navigation) {
  try {
    await navigator.clipboard.writeText(linkTo(navigation));
    toast("The link to this view is copied");
  } catch {
    toast("Copy the address from the browser: it holds this view");
  }
}

/** @param {import("./navigation.js").Navigation} navigation */
function connectToolbar(navigation) {
  const help = find("help", HTMLDialogElement);
  onClick("reset", () => navigation.reset());
  onClick("link", () => copyLink(navigation));
  onClick("show-help", () => (help.open ? help.close() : help.showModal()));
  onClick("help", () => help.close());
  element("full-screen").hidden = !document.fullscreenEnabled;
  onClick("full-screen", () => {
    if (document.fullscreenElement) document.exitFullscreen();
    else if (document.fullscreenEnabled) document.documentElement.requestFullscreen();
  });
}

/**
 * @param {import("./navigation.js").Navigation} navigation
 * @param {(origin: number[], direction: number[]) => void} focusAlong Finds what a ray meets.
 * @param {(seconds: number) => void} onFrame Called for each refresh of the screen.
 */
export function startControls(navigation, focusAlong, onFrame) {
  const surface = element("picture");
  followPointers(surface, navigation, (x, y) => {
    const view = navigation.shown;
    focusAlong(view.position, rayThrough(view, surface.getBoundingClientRect(), x, y));
  });
  followKeys(navigation);
  keepViewInAddress(navigation);
  connectToolbar(navigation);

  let last = performance.now();
  const tick = () => {
    const now = performance.now();
    // A tab that was hidden must not make up for all of that time.
    const seconds = Math.min((now - last) / 1000, 0.5);
    last = now;
    navigation.advance(seconds);
    onFrame(seconds);
    requestAnimationFrame(tick);
  };
  requestAnimationFrame(tick);
}
