// Source, diffs and other long text.
/** @import { Token } from "./types.js" */
import { h } from "./dom.js";
import { count, cut } from "./format.js";
import { paged } from "./widgets.js";

const linesAtOnce = 2000;
const maxLine = 10_000;
const maxText = 200_000;

/**
 * A box that scrolls, by keyboard too.
 * @param {string} label
 * @param {import("./dom.js").Child} content
 * @param {string} [look]
 */
const box = (label, content, look = "lines") =>
  h(`pre.code.${look}`, { tabindex: 0, role: "group", "aria-label": label, "data-key": label }, h("code", {}, content));

/**
 * @param {string} label
 * @param {string} text
 */
export const plainText = (label, text) => [
  box(label, cut(text, maxText), "wrapped"),
  text.length > maxText && h("p.muted", {}, `${count(text.length - maxText, "more character")} are not shown.`),
];

/**
 * A file with numbered lines.
 * @param {string} label
 * @param {Token[]} tokens
 * @param {number} marked A line to point at, or 0.
 */
export function source(label, tokens, marked) {
  /** @type {Token[][]} */
  const lines = [[]];
  for (const [at, { kind, text }] of tokens.entries()) {
    const endsInHalf = text.endsWith("\r") && tokens[at + 1]?.text.startsWith("\n"); // a comment takes the CR of a CRLF
    (endsInHalf ? text.slice(0, -1) : text).split(/\r?\n/).forEach((part, i) => {
      if (i > 0) lines.push([]);
      if (part) lines[lines.length - 1].push({ kind, text: cut(part, maxLine) });
    });
  }
  if (lines[lines.length - 1].length === 0) lines.pop();
  const { items, start, pager } = paged(lines, { label: "lines", size: linesAtOnce, name: "lines", index: marked - 1 });
  const drawn = items.map((line, i) =>
    h(
      "span.line",
      { "data-number": start + i + 1, "data-reveal": start + i + 1 === marked && "center" },
      line.map(({ kind, text }) => (kind ? h("span", { "data-token": kind }, text) : text)),
      "\n",
    ),
  );
  return [box(label, drawn), pager];
}

/**
 * A unified diff, coloured by line.
 * @param {string} label
 * @param {string} text
 * @param {string} [name] The parameter that holds its page.
 */
export function diff(label, text, name = "lines") {
  let left = 0; // of the hunk's lines, old and new: within it, "--- " starts a removed line and not a file
  const lines = text
    .replace(/\r?\n$/, "")
    .split(/\r?\n/)
    .map((line) => {
      const hunk = /^@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))? @@/.exec(line);
      if (hunk) left = Number(hunk[1] ?? 1) + Number(hunk[2] ?? 1);
      if (hunk || line.startsWith("\\")) return { line, change: "hunk" };
      if (left <= 0) return { line, change: "file" };
      const change = { "+": "added", "-": "removed" }[line.charAt(0)];
      left -= change ? 1 : 2;
      return { line, change };
    });
  const { items, pager } = paged(lines, { label, size: linesAtOnce, name });
  return [
    box(
      label,
      items.map(({ line, change }) => h("span.line", { "data-change": change }, cut(line, maxLine), "\n")),
    ),
    pager,
  ];
}
