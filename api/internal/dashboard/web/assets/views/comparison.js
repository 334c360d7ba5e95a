// Two runs side by side: where they part, and how their files differ.
/** @import { Comparison, Run, Step, StepPair, View } from "../types.js" */
import { link, linkWith, numberParameter } from "../address.js";
import { path, read } from "../api.js";
import { diff } from "../code.js";
import { h } from "../dom.js";
import { count, cut } from "../format.js";
import { failure } from "../screen.js";
import { badge } from "../status.js";
import { callout, paged, pageHead, titleLength } from "../widgets.js";
import { runBadge, runSummary } from "./run-list.js";
import { readStep, stepContent, stepLine } from "./steps.js";

/** @type {Record<string, string>} */
const labels = { only_a: "Only in A", only_b: "Only in B" };

/**
 * @param {string} a
 * @param {string} b
 * @returns {View}
 */
export function comparisonView(a, b) {
  /** The tasks to hear of, once it is known which runs the names stand for. @type {(string | undefined)[]} */
  let tasks = [a, b];
  return {
    key: `comparison ${a} ${b}`,
    hear: ({ task_id }) => (tasks.includes(task_id) ? "reread" : undefined),
    async draw() {
      /** @type {Comparison} */
      const compared = await read(path`runs/${a}/diff/${b}`);
      tasks = [compared.a.task_id, compared.b.task_id];
      return [
        pageHead("Two runs, side by side", null, h("a.button", { href: link(["runs", b, "diff", a]) }, "Swap sides")),
        h("div.sides", {}, side("A", compared.a), side("B", compared.b)),
        parting(compared),
        compared.steps.length > 0 && (await pairs(compared)),
        files(compared),
      ];
    },
  };
}

/**
 * @param {string} name
 * @param {Run} run
 */
const side = (name, run) =>
  h(
    "div.card.side",
    {},
    h(
      "div.inline",
      {},
      h("h2", {}, `Run ${name}`),
      runBadge(run),
      h("a.mono", { href: link(["runs", run.run_id]) }, run.run_id),
    ),
    h("p", {}, cut(run.title, titleLength)),
    h("p.muted", {}, runSummary(run)),
  );

/** @param {Comparison} compared */
function parting({ shared, first_divergence: first }) {
  const step = first?.a ?? first?.b;
  if (!step) return callout("good", "The runs do not differ", "Each step of one has its like in the other.");
  return callout(
    "warn",
    `The runs part at step ${step.number}`,
    shared > 0 ? `They share their first ${shared === 1 ? "step" : count(shared, "step")}.` : "They share no step.",
  );
}

/** @param {Comparison} compared */
async function pairs(compared) {
  const asked = numberParameter("pair") - 1;
  const open = asked >= 0 ? asked : compared.steps.findIndex(({ status }) => status !== "same");
  const { items, start, pager } = paged(compared.steps, { label: "steps", size: 100, index: open });
  const rows = items.map(async (pair, i) =>
    h(
      "li",
      { "data-key": start + i },
      h(
        "a.pair",
        {
          href: linkWith({ pair: start + i + 1, page: undefined }),
          "aria-current": start + i === open && "true",
          "data-reveal": start + i === asked,
        },
        cell("A", pair.a),
        badge(pair.status, labels[pair.status]),
        cell("B", pair.b),
      ),
      start + i === open && (await both(compared, pair).catch(failure)),
    ),
  );
  return [h("ol.card.rows", { "aria-label": "Steps after those that are shared" }, await Promise.all(rows)), pager];
}

/**
 * @param {string} name
 * @param {Step} [step]
 */
const cell = (name, step) =>
  h("span.cell", {}, h("strong.side-name", {}, name), step ? stepLine(step) : h("span.muted", {}, "No step"));

/**
 * @param {Comparison} compared
 * @param {StepPair} pair
 */
async function both(compared, pair) {
  const halves = /** @type {const} */ (["a", "b"]).map(async (half) => {
    const [run, step] = [compared[half], pair[half]];
    return h(
      "div.stack",
      {},
      step && [
        h(
          "a",
          { href: link(["runs", run.run_id], { step: step.number }) },
          `Step ${step.number} of run ${half.toUpperCase()}`,
        ),
        stepContent(await readStep(run, step), `lines-${half}`),
      ],
    );
  });
  return h("div.sides.pair-body", {}, await Promise.all(halves));
}

/** @param {Comparison} compared */
function files(compared) {
  const { items, pager } = paged(compared.files, { label: "files", size: 100, name: "files" });
  return h(
    "section.card.stack",
    {},
    h("h2", {}, "Files, from A to B"),
    items.length > 0
      ? h(
          "ul.changes",
          {},
          items.map((file) => h("li.inline", {}, badge(file.status), h("span.mono", {}, file.path))),
        )
      : h("p.muted", {}, "Both runs end with the same files."),
    pager,
    compared.diff && diff("Diff of the files", compared.diff),
  );
}
