// Calls to the API. Addresses are relative, so that the page works under any prefix.
import { currentKey, keepKey } from "./key.js";
import { noteRead } from "./pace.js";

/** A refusal by the API; its status is 0 if there was no answer. */
export class Refusal extends Error {
  /**
   * @param {string} detail
   * @param {number} status
   * @param {number} [retrySeconds]
   */
  constructor(detail, status, retrySeconds = 0) {
    super(detail);
    this.status = status;
    this.retrySeconds = retrySeconds;
  }
}

/**
 * A template tag that escapes each value as one part of a path.
 * @param {TemplateStringsArray} parts
 * @param {(string | number)[]} values
 */
export const path = (parts, ...values) => String.raw(parts, ...values.map(encodeURIComponent));

/**
 * Sends a request, and throws a Refusal unless it succeeds. A key that is refused is forgotten, and so never sent twice.
 * @param {string} route
 * @param {RequestInit} [options]
 * @param {string} [key]
 */
export async function request(route, options = {}, key = currentKey()) {
  const headers = new Headers(options.headers);
  if (key) headers.set("X-API-Key", String.fromCharCode(...new TextEncoder().encode(key))); // a header holds bytes
  const response = await fetch(`api/v1/${route}`, { ...options, headers, cache: "no-store" }).catch(() => {
    throw new Refusal("Forge does not answer.", 0);
  });
  if (!options.method) noteRead(response.headers);
  if (response.ok) return response;
  if (response.status === 401 && key === currentKey()) keepKey("");
  const problem = await response.json().catch(() => ({}));
  const detail = problem.detail ?? `Forge, or a proxy before it, answered with status ${response.status}.`;
  throw new Refusal(detail, response.status, Number(response.headers.get("Retry-After")));
}

/**
 * @param {string} route
 * @param {object} [body]
 */
export async function post(route, body = {}) {
  const headers = { "Content-Type": "application/json" };
  return (await request(route, { method: "POST", headers, body: JSON.stringify(body) })).json();
}

/** @type {Map<string, Promise<any>>} */
const replies = new Map();

/**
 * Gets JSON, once until the replies are dropped: to draw a page again costs nothing.
 * @param {string} route
 */
export function read(route) {
  const reply = replies.get(route) ?? request(route).then((response) => response.json());
  replies.set(route, reply);
  return reply;
}

/** @param {RegExp} [except] Routes whose replies stay. */
export function dropReplies(except) {
  for (const route of replies.keys()) if (!except?.test(route)) replies.delete(route);
}
