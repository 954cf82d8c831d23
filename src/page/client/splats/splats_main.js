// The page with splats inside. It starts while the browser is still reading them.
import { startControls } from "../common/controls.js";
import { announce, element, find, toast } from "../common/elements.js";
import { Navigation } from "../common/navigation.js";
import { add, scale } from "../common/vectors.js";
import { batchesInPage } from "./batches.js";
import { RECORD_BYTES } from "./records.js";
import { Renderer } from "./renderer.js";
import { SplatWorker } from "./splat_worker.js";
import { Stage } from "./stage.js";
import { Tour } from "./tour.js";

/**
 * As page/splat_page.cpp writes them.
 * @type {{count: number, near: number, background: number[],
 *   home: import("../common/view.js").View, tour: import("./tour.js").TourViews}}
 */
const settings = JSON.parse(element("settings").textContent || "");
const loadingBar = find("loading", HTMLProgressElement);

function openContext() {
  const gl = find("picture", HTMLCanvasElement).getContext("webgl2", {
    alpha: false,
    antialias: false,
    depth: false,
    powerPreference: "high-performance",
  });
  if (!gl) throw new Error("this browser has no WebGL 2, or it is turned off");
  if (!("DecompressionStream" in window)) throw new Error("this browser is too old to unpack it");
  return gl;
}

/**
 * @param {Stage} stage
 * @param {number} capacity The batches come in order of visibility, so the last may be left out.
 */
async function loadSplats(stage, capacity) {
  let loaded = 0;
  await stage.worker.call("start", settings.count);
  for await (const text of batchesInPage()) {
    const records = await stage.worker.call("decode", text).catch(() => null);
    if (!records) break;
    stage.add(records);
    loaded += records.length / RECORD_BYTES;
    loadingBar.value = loaded / settings.count;
    if (loaded >= capacity) break;
  }
  if (loaded < capacity) announce("This file is cut short or damaged, so parts are missing.");
  else if (loaded < settings.count) toast("This device has room for only a part of the detail");
  loadingBar.hidden = true;
}

async function showSplats() {
  const gl = openContext();
  const count = Math.min(settings.count, Renderer.capacity(gl));
  const stage = new Stage(gl, new SplatWorker(), { ...settings, count });
  const navigation = new Navigation(settings.home);
  const tour = new Tour(settings.tour, navigation);
  navigation.onMove = () => tour.setPlaying(false);

  /** @type {(origin: number[], direction: number[]) => Promise<void>} */
  const focusAlong = async (origin, direction) => {
    const depth = await stage.worker.call("pick", origin, direction, settings.near);
    if (depth !== null) navigation.focus(add(origin, scale(direction, depth)));
  };
  let isWhole = false;
  startControls(navigation, focusAlong, (seconds) => {
    tour.advance(seconds);
    // The still picture is better than a part of the splats, until the view leaves it.
    const isWanted = loadingBar.hidden || navigation.shown !== settings.home;
    const state = isWanted ? stage.update(navigation.shown) : "nothing";
    isWhole = isWhole || state === "sharp" || navigation.shown !== settings.home;
    element("poster").classList.toggle("gone", isWhole && state !== "nothing");
    element("picture").setAttribute("aria-busy", String(state !== "sharp" || !loadingBar.hidden));
  });
  element("toolbar").hidden = false;
  await loadSplats(stage, count);
}

showSplats().catch((error) => {
  loadingBar.hidden = true;
  element("toolbar").hidden = true;
  announce(`This is a still picture of a 3D scene, because ${error.message}.`);
});
