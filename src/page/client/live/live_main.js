// The live view: a run's model as it trains, rendered by the program.
import { startControls } from "../common/controls.js";
import { announce, element, find, onClick, toast } from "../common/elements.js";
import { Navigation } from "../common/navigation.js";
import { addressOf, command, keepDoing, Refusal, request, sleep } from "./connection.js";
import { CropTool } from "./crop.js";
import { DownloadTool } from "./download.js";
import { boxDrawing, cameraDrawings } from "./overlay.js";
import { connectPanel, showModel, showState } from "./panel.js";
import { LiveScreen } from "./screen.js";

const STATE_MILLISECONDS = 300;

class LivePage {
  constructor() {
    this.screen = new LiveScreen();
    this.crop = new CropTool(() => this.overlay());
    this.download = new DownloadTool();
    /** @type {import("./protocol").Model | null} */
    this.model = null;
    /** @type {Navigation | null} */
    this.navigation = null;
    this.revision = 0;
    /** @type {number | null} What was said before the page opened is not shown. */
    this.lastNotice = null;
    this.isFinishing = false;
    element("cameras").addEventListener("change", () => this.overlay());
    onClick("finish", async () => {
      if (await command("finish")) this.isFinishing = true;
    });
  }

  async refresh() {
    /** @type {import("./protocol").State} */
    const state = await (await request(addressOf("state"))).json();
    announce("");
    if (state.work && state.revision !== this.revision) {
      this.meet(await (await request(addressOf("model"))).json());
      this.revision = state.revision;
      this.isFinishing = false; // The run has gone on, as to the splats that it was asked for.
    }
    showState(state);
    if (state.work && this.model) this.crop.follow(this.model, state.work.crop);
    this.download.follow(state.download);
    for (const { number, text, isError } of state.notices) {
      if (this.lastNotice !== null && number > this.lastNotice) toast(text, isError);
    }
    this.lastNotice = Math.max(0, ...state.notices.map((notice) => notice.number));
  }

  /** @param {unknown} error Why the run has given no news. */
  lose(error) {
    if (error instanceof Refusal && error.status !== 403) return;
    showState({ work: null, task: null, canFinish: false });
    if (error instanceof Refusal) {
      announce("Another run is on this port now. Open the address that it printed.");
    } else if (this.isFinishing) {
      announce("The run is finished. Its terminal names the files that it wrote.");
    } else {
      announce("The run has ended, or the connection is lost. Trying to reconnect…");
    }
  }

  /**
   * @private
   * @param {import("./protocol").Model} model
   */
  meet(model) {
    this.model = model;
    showModel(model);
    this.download.offer(model);
    this.overlay();
    if (!this.navigation) {
      this.startNavigation(new Navigation(model.home));
    } else if (JSON.stringify(model.home) !== JSON.stringify(this.navigation.home)) {
      this.navigation.home = model.home;
      this.navigation.jumpTo(model.home);
    }
  }

  /**
   * @private
   * @param {Navigation} navigation
   */
  startNavigation(navigation) {
    this.navigation = navigation;
    /** @type {(origin: number[], direction: number[]) => Promise<void>} */
    const focusAlong = async (origin, direction) => {
      const point = await command("pick", { origin, direction });
      if (point) navigation.focus(point);
    };
    const modes = find("mode", HTMLSelectElement);
    startControls(navigation, focusAlong, () => this.screen.look(navigation.shown, modes.value));
    connectPanel();
    element("toolbar").hidden = false;
  }

  /** @private */
  overlay() {
    if (!this.model) return;
    const drawings = find("cameras", HTMLInputElement).checked ? cameraDrawings(this.model) : [];
    if (this.crop.box) drawings.push(boxDrawing(this.crop.box));
    // Deeper than a camera's pyramid, so that the one at the home view does not frame the picture.
    this.screen.overlay(drawings, this.model.size / 10);
  }
}

const livePage = new LivePage();
keepDoing(
  () => livePage.refresh().then(() => sleep(STATE_MILLISECONDS)),
  (error) => livePage.lose(error),
);
