// Each attempt of a task's repair loop.
/** @import { Repair, Task } from "../types.js" */
import { diff } from "../code.js";
import { h } from "../dom.js";
import { dotted, sentence } from "../format.js";
import { badge } from "../status.js";
import { empty } from "../widgets.js";

/** @param {Task} task */
export const repairsTab = ({ repairs }) =>
  repairs.length > 0
    ? repairs.map(repair)
    : empty("No repairs", "When a check fails, each attempt to fix it is listed here with its diff.");

/**
 * @param {Repair} repair
 * @param {number} index
 */
const repair = ({ attempt, class: fault, fixer, outcome, reason, diff: patch }, index) =>
  h(
    "article.card.stack",
    {},
    h(
      "div.inline",
      {},
      h("h2", {}, attempt > 0 ? `Attempt ${attempt}` : "Not attempted"),
      badge(outcome),
      h("span.muted", {}, dotted(`${fault} fault`, fixer && `by ${fixer}`)),
    ),
    reason && h("p.prose", {}, sentence(reason)),
    patch && diff(`Diff of repair ${index + 1}`, patch, `lines${index + 1}`),
  );
