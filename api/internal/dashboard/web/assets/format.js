// Numbers, times and names, in words for people.
/** @import { Usage } from "./types.js" */

/** @param {number} value */
export const number = (value) => value.toLocaleString("en");

/**
 * @param {number} value
 * @param {string} noun
 */
export const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;

/** @param {number} ms */
export function duration(ms) {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  if (ms < 60_000) return `${(ms / 1000).toFixed(1)} s`;
  return `${Math.floor(ms / 60_000)} min ${Math.floor(ms / 1000) % 60} s`;
}

/** @param {number} bytes */
export function size(bytes) {
  if (bytes < 1024) return `${bytes} B`;
  return bytes < 1 << 20 ? `${(bytes / 1024).toFixed(1)} KiB` : `${(bytes / (1 << 20)).toFixed(1)} MiB`;
}

/** @param {number} value */
export const dollars = (value) => `$${value.toFixed(value > 0 && value < 0.1 ? 4 : 2)}`;

/** @param {Usage} usage */
export const tokens = (usage) => `${number(usage.input_tokens)} tokens in, ${number(usage.output_tokens)} out`;

/** @param {string} text */
export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {string} name One such as NOT_APPLICABLE. */
export const words = (name) => sentence(name.toLowerCase().replaceAll("_", " "));

/**
 * @param {string} text
 * @param {number} most
 */
export const cut = (text, most) =>
  text.length > most ? `${text.slice(0, most).replace(/[\s\ud800-\udbff]+$/, "")}…` : text;

/** Controls but tabs and line ends, and what has no width or reorders the text around it. Joiners are part of some scripts. */
const hidden = /(?![\t\n]|\r\n)[\p{Cc}\u200b\u2028-\u202e\u2060-\u2069\ufeff\u{e0000}-\u{e007f}]/gu;

/**
 * Spells out the characters by which a text could read as something that it is not.
 * @param {string} text
 */
export const legible = (text) =>
  text.replace(hidden, (found) => `‹U+${found.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}›`);

/**
 * Joins those of the parts that are there.
 * @param {(string | false | 0 | undefined)[]} parts
 */
export const dotted = (...parts) => parts.filter(Boolean).join(" · ");

const days = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric", hour: "numeric", minute: "2-digit" });
const seconds = new Intl.DateTimeFormat(undefined, { timeStyle: "medium", hourCycle: "h23" });

/** @param {string} time */
export const date = (time) => days.format(new Date(time));

/** @param {string} time */
export const clock = (time) => seconds.format(new Date(time));
