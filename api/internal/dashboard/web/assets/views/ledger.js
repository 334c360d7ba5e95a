// A task's ledger: each clause of the goal, and what proves it.
/** @import { Entry, Task } from "../types.js" */
import { h } from "../dom.js";
import { badge } from "../status.js";
import { empty, paged } from "../widgets.js";

/** More evidence than this is folded away. */
const maxUnfolded = 4;

/** @param {Task} task */
export function ledgerTab({ ledger, assumptions }) {
  const { items, pager } = paged(ledger, { label: "the ledger", size: 100 });
  return [
    ledger.length > 0
      ? h("ul.card.rows", {}, items.map(entry))
      : empty("The ledger is empty", "It gets an entry for each clause of a goal that is to be built."),
    pager,
    assumptions.length > 0 &&
      h(
        "div.card.stack",
        {},
        h("h2", {}, "Assumptions"),
        h(
          "ul.bullets",
          {},
          assumptions.map((text) => h("li", {}, text)),
        ),
      ),
  ];
}

/** @param {Entry} entry */
const entry = ({ text, status, evidence_source, evidence, awaited = [], reason }) =>
  h(
    "li.entry",
    {},
    badge(status),
    h(
      "div",
      {},
      h("p.prose.entry-text", {}, text),
      reason && h("p.prose", {}, reason),
      evidenceList(`Evidence from the ${evidence_source}`, evidence),
      evidenceList("Still to be observed", awaited),
    ),
  );

/**
 * @param {string} label
 * @param {string[]} evidence
 */
const evidenceList = (label, evidence) =>
  evidence.length > 0 &&
  h(
    "details.more",
    { open: evidence.length <= maxUnfolded, "data-key": label },
    h("summary", {}, `${label} (${evidence.length})`),
    h(
      "ul.bullets.mono",
      {},
      evidence.map((text) => h("li", {}, text)),
    ),
  );
