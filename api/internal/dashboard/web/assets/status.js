// Statuses. Each has a word and a sign beside its colour.
import { h } from "./dom.js";
import { words } from "./format.js";

const tones = Object.entries({
  good: "completed passed proven done fixed improved added",
  bad: "failed unmet error rolled_back removed",
  warn: "blocked unavailable warning refused reported changed only_a only_b awaiting_approval paused",
  busy: "running verifying",
  waiting: "pending ready info",
});

/** @type {Record<string, string>} */
const signs = { good: "✓", bad: "✕", warn: "!", busy: "", waiting: "", neutral: "–" };

/** @param {string} status */
export const toneOf = (status) =>
  tones.find(([, all]) => all.split(" ").includes(status.toLowerCase()))?.[0] ?? "neutral";

/**
 * The sign alone, for where the word is beside it.
 * @param {string} status
 */
export const sign = (status) =>
  h("span.sign", { "data-tone": toneOf(status), "aria-hidden": "true" }, signs[toneOf(status)]);

/**
 * @param {string} status
 * @param {string} [label]
 */
export const badge = (status, label = words(status)) =>
  h("span.badge", { "data-tone": toneOf(status) }, sign(status), label);
