import { add, scale } from "./vectors.js";

/**
 * Flying goes by the keys' places, whatever the layout prints on them.
 * @type {Record<string, number[]>}
 */
const FLIGHT_KEYS = {
  KeyW: [0, 0, -1],
  KeyS: [0, 0, 1],
  KeyA: [-1, 0, 0],
  KeyD: [1, 0, 0],
  KeyQ: [0, -1, 0],
  KeyE: [0, 1, 0],
};
/** @type {Record<string, number[]>} */
const ARROW_KEYS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
/** @type {Record<string, number>} */
const ZOOM_KEYS = { "+": 1.15, "=": 1.15, "-": 1 / 1.15 };
const ARROW_STEP = 0.03;

/** @param {KeyboardEvent} event */
function belongsElsewhere({ target, key, ctrlKey, metaKey, altKey }) {
  const controls = key === " " ? "input, select, button" : "input[type=range], select";
  return ctrlKey || metaKey || altKey || (target instanceof Element && target.matches(controls));
}

/**
 * Moves the camera, and presses the button whose `aria-keyshortcuts` names the key.
 * @param {import("./navigation.js").Navigation} navigation
 */
export function followKeys(navigation) {
  /** @type {Set<string>} */
  const held = new Set();
  /** @param {boolean} fast */
  const steer = (fast) => {
    const sum = [...held].map((code) => FLIGHT_KEYS[code]).reduce(add, [0, 0, 0]);
    navigation.course = scale(sum, fast ? 2 : 0.6);
  };
  addEventListener("keydown", (event) => {
    if (belongsElsewhere(event)) return;
    const name = event.key === " " ? "Space" : event.key;
    const button = document.querySelector(`[aria-keyshortcuts="${CSS.escape(name)}" i]`);
    if (event.code in FLIGHT_KEYS) {
      held.add(event.code);
    } else if (name in ARROW_KEYS) {
      const [x, y] = scale(ARROW_KEYS[name], ARROW_STEP);
      navigation[event.shiftKey ? "pan" : "orbit"](x, y);
    } else if (name in ZOOM_KEYS) {
      navigation.zoom(ZOOM_KEYS[name]);
    } else if (button instanceof HTMLElement) {
      if (!event.repeat) button.click();
    } else if (name !== "Shift") {
      return;
    }
    event.preventDefault();
    steer(event.shiftKey);
  });
  addEventListener("keyup", (event) => {
    held.delete(event.code);
    steer(event.shiftKey);
  });
  addEventListener("blur", () => {
    held.clear();
    steer(false);
  });
}
