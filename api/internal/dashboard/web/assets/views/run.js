// One run: as a page of its own, and as a tab of its task.
/** @import { RunWithSteps, Task, View } from "../types.js" */
import { link } from "../address.js";
import { path, read, Refusal } from "../api.js";
import { h } from "../dom.js";
import { count, date, dollars, dotted, tokens, words } from "../format.js";
import { empty, facts, pageHead } from "../widgets.js";
import { runActions } from "./run-actions.js";
import { runBadge } from "./run-list.js";
import { steps } from "./steps.js";

/**
 * @param {string} id
 * @returns {Promise<RunWithSteps>}
 */
const readRun = (id) => read(path`runs/${id}?brief=true`);

/**
 * @param {string} name The run's id, or whatever else the API takes for it, such as the start of a hash.
 * @returns {View}
 */
export function runView(name) {
  /** @type {RunWithSteps | undefined} */
  let run;
  return {
    key: `run ${name}`,
    hear: ({ task_id }) => (task_id === (run?.task_id ?? name) ? "reread" : undefined),
    polls: () => !run?.task_id,
    draw: async () => page((run = await readRun(name))),
  };
}

/** @param {RunWithSteps} run */
async function page(run) {
  return [
    pageHead(
      run.title || run.run_id,
      [h("span", { role: "status" }, runBadge(run)), h("span.mono.muted", {}, `run ${run.run_id}`)],
      runActions(run),
    ),
    h(
      "div.card",
      {},
      facts(
        ["Started", date(run.created_at)],
        run.task_id && ["Task", h("a.mono", { href: link(["tasks", run.task_id]) }, run.task_id)],
        run.source && [
          `${words(run.purpose ?? "copy")} of`,
          h("a.mono", { href: link(["runs", run.source]) }, run.source),
        ],
        ["Cost", dollars(run.usage.cost)],
        [
          "Model use",
          run.usage.calls > 0 ? dotted(run.model, count(run.usage.calls, "call"), tokens(run.usage)) : "None",
        ],
      ),
    ),
    await steps(run),
  ];
}

/** @param {Task} task */
export async function runTab(task) {
  if (task.mode === "verify_only") return empty("No run", "A task that only checks files records no steps.");
  const run = await readRun(task.id).catch((error) => {
    if (!(error instanceof Refusal && error.status === 404)) throw error;
  });
  return run ? steps(run, runActions(run)) : empty("No run yet", "Its steps appear here once the task begins.");
}
