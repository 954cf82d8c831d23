// The view in the page's address: #view=, then the position, the target and the field of view.
import { distanceOf, isUsable } from "./view.js";
import { clamp } from "./vectors.js";

/** Browsers refuse to change the address many times a second. */
const ADDRESS_MILLISECONDS = 350;

/** @param {import("./navigation.js").Navigation} navigation */
export function linkTo({ goal, home }) {
  const digits = clamp(Math.ceil(5 - Math.log10(distanceOf(goal))), 0, 20);
  const places = [...goal.position, ...goal.target].map((value) => +value.toFixed(digits));
  const page = location.href.split("#")[0];
  return goal === home ? page : `${page}#view=${[...places, +goal.fov.toFixed(3)].join(",")}`;
}

/** @param {import("./navigation.js").Navigation} navigation */
export function keepViewInAddress(navigation) {
  let written = navigation.goal;
  const read = () => {
    const text = new URLSearchParams(location.hash.slice(1)).get("view") || "";
    const numbers = text.split(",").map(Number);
    if (numbers.length !== 7) return;
    const [position, target] = [numbers.slice(0, 3), numbers.slice(3, 6)];
    const view = { position, target, up: navigation.home.up, fov: numbers[6] };
    if (!isUsable(view)) return;
    navigation.jumpTo(view);
    navigation.onMove();
    written = view;
  };
  read();
  addEventListener("hashchange", read);
  const timer = setInterval(() => {
    if (navigation.goal === written) return;
    written = navigation.goal;
    try {
      history.replaceState(null, "", linkTo(navigation));
    } catch {
      clearInterval(timer); // A sandboxed frame has no address of its own.
    }
  }, ADDRESS_MILLISECONDS);
}
