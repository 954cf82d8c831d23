// Mouse, pen and fingers on the picture.
import { clamp } from "./vectors.js";

const TAP_PIXELS = 12;
const DOUBLE_TAP_PIXELS = 32;
const DOUBLE_TAP_MILLISECONDS = 400;

/** @typedef {{x: number, y: number}} Spot In CSS pixels. */

/** @type {(a: Spot, b: Spot) => number} */
const gap = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

/**
 * @param {HTMLElement} surface
 * @param {import("./navigation.js").Navigation} navigation
 */
function followDrags(surface, navigation) {
  /** @type {Map<number, Spot>} */
  const held = new Map();
  surface.addEventListener("pointerdown", (event) => {
    surface.setPointerCapture(event.pointerId);
    held.set(event.pointerId, event);
  });
  surface.addEventListener("lostpointercapture", (event) => held.delete(event.pointerId));
  surface.addEventListener("contextmenu", (event) => event.preventDefault());
  surface.addEventListener("pointermove", (event) => {
    const last = held.get(event.pointerId);
    if (!last) return;
    const other = [...held.values()].find((spot) => spot !== last);
    held.set(event.pointerId, event);
    const side = Math.min(surface.clientWidth, surface.clientHeight);
    const [x, y] = [(event.x - last.x) / side, (event.y - last.y) / side];
    if (other) {
      navigation.pan(x / 2, y / 2);
      navigation.zoom((gap(event, other) + 1) / (gap(last, other) + 1));
    } else if (event.shiftKey || event.buttons > 1) {
      navigation.pan(x, y);
    } else if (event.ctrlKey || event.altKey || navigation.course.some(Boolean)) {
      // In flight no key is needed, since the control key with W would close the tab.
      navigation.lookAround(x, y);
    } else {
      navigation.orbit(x, y);
    }
  });
}

/**
 * Touch screens have no `dblclick` to rely on.
 * @param {HTMLElement} surface
 * @param {(x: number, y: number) => void} onDoubleTap
 */
function followTaps(surface, onDoubleTap) {
  /** @type {PointerEvent | null} */
  let press = null;
  /** @type {PointerEvent | null} */
  let lastTap = null;
  surface.addEventListener("pointerdown", (event) => {
    press = event.isPrimary && event.button === 0 ? event : null;
  });
  surface.addEventListener("pointerup", (event) => {
    const earlier = lastTap;
    lastTap = press && gap(press, event) < TAP_PIXELS ? event : null;
    if (!earlier || !lastTap || gap(earlier, event) > DOUBLE_TAP_PIXELS) return;
    if (event.timeStamp - earlier.timeStamp > DOUBLE_TAP_MILLISECONDS) return;
    lastTap = null;
    onDoubleTap(event.offsetX, event.offsetY);
  });
}

/**
 * @param {HTMLElement} surface
 * @param {import("./navigation.js").Navigation} navigation
 */
function followWheel(surface, navigation) {
  /** @param {WheelEvent} event A pinch on a trackpad comes with the control key. */
  const zoom = (event) => {
    // The page around a frame keeps scrolling until the user has clicked into the frame.
    if (window.parent !== window && !document.hasFocus() && !event.ctrlKey) return;
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === event.DOM_DELTA_PIXEL ? 1 : 32);
    navigation.zoom(Math.exp(clamp(-pixels / (event.ctrlKey ? 100 : 700), -0.3, 0.3)));
  };
  surface.addEventListener("wheel", zoom, { passive: false });
}

/**
 * @param {HTMLElement} surface
 * @param {import("./navigation.js").Navigation} navigation
 * @param {(x: number, y: number) => void} onDoubleTap
 */
export function followPointers(surface, navigation, onDoubleTap) {
  followDrags(surface, navigation);
  followTaps(surface, onDoubleTap);
  followWheel(surface, navigation);
}
