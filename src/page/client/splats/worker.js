// The worker's thread. It decodes, sorts and picks, so that the page's own thread only draws.
import { Cloud } from "./cloud.js";
import { inflate, unpackRecords } from "./records.js";

/** @type {Cloud} */
let cloud;

/** The page calls these through `SplatWorker`. */
export const tasks = {
  /** @param {number} capacity */
  start(capacity) {
    cloud = new Cloud(capacity);
  },
  /** @param {string} base64 */
  async decode(base64) {
    const records = unpackRecords(await inflate(base64));
    cloud.add(records);
    return records;
  },
  /** @type {Cloud["sort"]} */
  sort: (eye, forward, near) => cloud.sort(eye, forward, near),
  /** @type {Cloud["pick"]} */
  pick: (origin, direction, near) => cloud.pick(origin, direction, near),
};

addEventListener("message", async ({ data: [task, ...values], ports: [port] }) => {
  try {
    const result = await Reflect.get(tasks, task)(...values);
    port.postMessage({ result }, ArrayBuffer.isView(result) ? [result.buffer] : []);
  } catch (error) {
    port.postMessage({ error: String(error) });
  }
});
