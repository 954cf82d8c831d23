/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 */
export function find(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no #${id}`);
  return found;
}

/** @type {(id: string) => HTMLElement} */
export const element = (id) => find(id, HTMLElement);

/** @type {(id: string, action: () => void) => void} */
export const onClick = (id, action) => element(id).addEventListener("click", action);

/**
 * Leaves a text that has not changed alone, so that it stays selected and is not read out again.
 * @type {(id: string, text: string) => void}
 */
export function setText(id, text) {
  if (element(id).textContent !== text) element(id).textContent = text;
}

/**
 * Makes a button into "play" or "pause".
 * @type {(id: string, running: boolean, label: string) => void}
 */
export function showPlayButton(id, running, label) {
  element(id).classList.toggle("running", running);
  setText(`${id}-label`, label);
}

let toastTimer = 0;

/** @param {string} text A passing remark. */
export function toast(text, isError = false) {
  setText("toast", text);
  element("toast").className = isError ? "shown error" : "shown";
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => element("toast").classList.remove("shown"), isError ? 9000 : 3000);
}

/** @param {string} text Why the page cannot do its work at present; empty once it can again. */
export function announce(text) {
  setText("banner", text);
  element("banner").hidden = text === "";
}
