import { find, onClick } from "../common/elements.js";
import { addressOf, command } from "./connection.js";

/** Has the program write a file, and hands it to the browser once it is there. */
export class DownloadTool {
  constructor() {
    this.kinds = find("download-kind", HTMLSelectElement);
    /** @type {number | null} */
    this.awaited = null;
    onClick("download", async () => {
      this.awaited = await command("export", { kind: this.kinds.value });
    });
  }

  /** @param {import("./protocol").Model} model */
  offer({ hasField, hasSplats }) {
    /** @type {Record<string, boolean>} */
    const possible = { hlight: hasField || hasSplats, glb: hasField };
    for (const option of this.kinds.options) {
      option.disabled = !(option.value in possible ? possible[option.value] : hasSplats);
    }
  }

  /** @param {import("./protocol").State["download"]} latest */
  follow({ number, isPending, isReady }) {
    const [kind] = this.kinds.selectedOptions;
    find("download", HTMLButtonElement).disabled = isPending || kind.disabled;
    if (number !== this.awaited || isPending) return;
    this.awaited = null;
    if (!isReady) return; // A notice tells why.
    const link = document.createElement("a");
    Object.assign(link, { href: addressOf("download"), download: "" }).click();
  }
}
