// Requests to the program, which all carry the token of this page's address.
import { toast } from "../common/elements.js";

const TOKEN = new URLSearchParams(location.search).get("token") || "";
/** A tunnel that has died may never answer. */
const PATIENCE_MILLISECONDS = 20000;
const RETRY_MILLISECONDS = 700;

/** The program has answered, and said no. */
export class Refusal extends Error {
  /**
   * @param {number} status
   * @param {string} text
   */
  constructor(status, text) {
    super(text);
    this.status = status;
  }
}

/** @type {(path: string, query?: Record<string, string>) => string} */
export const addressOf = (path, query) =>
  `${path}?${new URLSearchParams({ ...query, token: TOKEN })}`;

/**
 * @param {string} address
 * @param {object} [body] Makes it a POST.
 */
export async function request(address, body) {
  const aborter = new AbortController();
  setTimeout(() => aborter.abort(), PATIENCE_MILLISECONDS);
  const sending = body ? { method: "POST", body: JSON.stringify(body) } : {};
  const response = await fetch(address, { ...sending, signal: aborter.signal });
  if (!response.ok) throw new Refusal(response.status, await response.text());
  return response;
}

/**
 * Sends a command, and returns its answer, or true if it has none. The user hears of a failure.
 * @type {(name: string, body?: object) => Promise<any>}
 */
export async function command(name, body = {}) {
  try {
    const response = await request(addressOf(name), body);
    return response.status === 204 || (await response.json());
  } catch (error) {
    toast(error instanceof Refusal ? error.message : "The run cannot be reached", true);
    return null;
  }
}

/** @type {(milliseconds: number) => Promise<void>} */
export const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/**
 * Does a step again and again, and waits a moment after a failure.
 * @param {() => Promise<void>} step
 * @param {(error: unknown) => void} [onFailure]
 */
export async function keepDoing(step, onFailure) {
  for (;;) {
    try {
      await step();
    } catch (error) {
      if (onFailure) onFailure(error);
      await sleep(RETRY_MILLISECONDS);
    }
  }
}

/**
 * Sends the latest of a changing value, one request at a time, so that none queue up.
 * @param {string} name
 * @param {number} milliseconds The least time between two.
 * @returns {(body: object) => void}
 */
export function latestOnly(name, milliseconds) {
  let latest = {};
  let sent = latest;
  let wake = () => {};
  keepDoing(async () => {
    if (latest === sent) await new Promise((resolve) => (wake = () => resolve(null)));
    const body = latest;
    const delivery = request(addressOf(name), body).catch((error) => {
      if (!(error instanceof Refusal && error.status === 400)) throw error;
      toast(error.message, true);
    });
    await Promise.all([delivery.then(() => (sent = body)), sleep(milliseconds)]);
  });
  return (body) => {
    latest = body;
    wake();
  };
}
