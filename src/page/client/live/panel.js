// The side panel and the other places that show the run's state.
import { element, find, onClick, setText, showPlayButton } from "../common/elements.js";
import { command } from "./connection.js";
import { plot } from "./plot.js";

/** @type {Record<string, string>} */
const MODE_LABELS = { color: "Colour", cost: "Cost of rays" };

/** @type {(text: string) => string} */
const capitalized = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @type {(value: number) => string} */
const whole = (value) => Math.round(value).toLocaleString("en");

/** @type {(seconds: number) => string} */
const clock = (seconds) =>
  `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;

/** @param {boolean} open */
function openPanel(open) {
  element("panel").hidden = !open;
  element("show-panel").setAttribute("aria-expanded", String(open));
}

export function connectPanel() {
  openPanel(matchMedia("(min-width: 900px)").matches);
  onClick("show-panel", () => openPanel(element("panel").hidden));
  onClick("train", () => command(element("train").matches(".running") ? "pause" : "resume"));
  onClick("extend", () => {
    command("extend", { seconds: Number(find("extension", HTMLSelectElement).value) });
  });
  for (const id of ["save", "make_splats", "cancel"]) onClick(id, () => command(id));
  const shown = find("shown", HTMLSelectElement);
  shown.addEventListener("change", () => command("show", { splats: shown.value === "splats" }));
}

/** @param {import("./protocol").Model} model */
export function showModel(model) {
  document.title = `${model.name} - Hashlight`;
  setText("name", model.name);
  setText("device", model.device);
  const modes = find("mode", HTMLSelectElement);
  const chosen = model.modes.includes(modes.value) ? modes.value : model.modes[0];
  const options = model.modes.map((id) => new Option(MODE_LABELS[id] || capitalized(id), id));
  modes.replaceChildren(...options);
  modes.value = chosen;
  find("shown", HTMLSelectElement).value = model.showsSplats ? "splats" : "field";
  element("shown-row").hidden = !(model.hasField && model.hasSplats);
  element("cameras-row").hidden = model.cameras.length === 0;
  element("no-psnr").hidden = model.cameras.some((camera) => !camera.trains);
  element("make-splats-row").hidden = model.hasSplats || !model.canTrain;
  element("save-row").hidden = !model.hasField && !model.hasSplats;
  for (const id of ["training", "train", "train-rule"]) element(id).hidden = !model.canTrain;
}

/** @param {import("./protocol").Work} work */
function showWork(work) {
  const { training, progress } = work;
  showPlayButton("train", training, training ? "Pause" : "Train");
  setText("step", whole(work.step));
  setText("time", clock(work.seconds));
  setText("speed", training && work.stepsPerSecond > 0 ? `${whole(work.stepsPerSecond)}/s` : "–");
  find("budget", HTMLProgressElement).value = progress;
  setText("budget-share", progress > 0 ? `${Math.floor(100 * progress)}% used` : "");
  plot("loss", work.loss, Math.log, (value) => value.toPrecision(3));
  plot("psnr", work.psnr, Number, (value) => `${value.toFixed(2)} dB`);
}

/** @param {Pick<import("./protocol").State, "work" | "task" | "canFinish">} state */
export function showState({ work, task, canFinish }) {
  find("settings", HTMLFieldSetElement).disabled = !work;
  find("train", HTMLButtonElement).disabled = !work;
  element("finish").hidden = !canFinish;
  element("task").hidden = !task;
  element("cancel").hidden = !work;
  if (task) {
    setText("task-name", capitalized(task.name));
    setText("task-stage", capitalized(task.stage));
    find("task-share", HTMLProgressElement).value = task.share;
  }
  const activity = work && work.training ? `training, step ${whole(work.step)}` : "";
  setText("activity", activity || (work && !element("train").hidden ? "paused" : ""));
  setText("saved", !work ? "" : work.unsaved ? "Not saved yet" : "No unsaved changes");
  if (work) showWork(work);
}
