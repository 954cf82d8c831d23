import { element } from "../common/elements.js";

/** @typedef {typeof import("./worker.js").tasks} Tasks */

/** The page's end of worker.js. */
export class SplatWorker {
  constructor() {
    const source = new Blob([element("worker").textContent || ""], { type: "text/javascript" });
    this.worker = new Worker(URL.createObjectURL(source));
  }

  /**
   * @template {keyof Tasks} Name
   * @param {Name} task
   * @param {Parameters<Tasks[Name]>} values
   * @returns {Promise<Awaited<ReturnType<Tasks[Name]>>>}
   */
  call(task, ...values) {
    const { port1, port2 } = new MessageChannel();
    this.worker.postMessage([task, ...values], [port2]);
    return new Promise((resolve, reject) => {
      port1.onmessage = ({ data }) => {
        port1.close();
        if (data.error) reject(new Error(data.error));
        else resolve(data.result);
      };
    });
  }
}
