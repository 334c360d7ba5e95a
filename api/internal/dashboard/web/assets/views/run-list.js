// Every run: those of tasks, their forks, and those that were recorded.
/** @import { Run, View } from "../types.js" */
import { link, numberParameter } from "../address.js";
import { path, read } from "../api.js";
import { h } from "../dom.js";
import { count, cut, date, dollars, dotted } from "../format.js";
import { badge } from "../status.js";
import { empty, pager, titleLength } from "../widgets.js";

const pageSize = 20;

/** @returns {View} */
export const runListView = () => ({
  key: "runs",
  polls: () => true,
  hear: ({ event, stage }) =>
    event.startsWith("task.") || (event === "stage.ended" && stage?.stage === "implementation") ? "reread" : undefined,
  async draw() {
    const page = numberParameter("page") || 1;
    /** @type {Run[]} */
    const runs = await read(path`runs?limit=${pageSize + 1}&offset=${(page - 1) * pageSize}`);
    return [
      h("header.list-head", {}, h("h1", {}, "Runs"), h("p.muted", {}, "The record of each build, step by step")),
      runs.length > 0
        ? h("ul.card.rows", { "aria-label": "Runs" }, runs.slice(0, pageSize).map(row))
        : empty("No runs here", "Each task that builds something leaves one."),
      pager("runs", page, runs.length > pageSize, `Page ${page}`),
    ];
  },
});

/** @param {Run} run */
export const runSummary = (run) =>
  dotted(
    date(run.created_at),
    count(run.step_count, "step"),
    run.model,
    run.usage.cost > 0 && dollars(run.usage.cost),
    run.source && `${run.purpose ?? "copy"} of ${run.source}`,
  );

/** @param {Run} run */
export const runBadge = (run) => badge(run.state ?? run.kind);

/** @param {Run} run */
const row = (run) =>
  h(
    "li",
    { "data-key": run.run_id },
    h(
      "a.row",
      { href: link(["runs", run.run_id]) },
      h("span.row-title", {}, cut(run.title || run.run_id, titleLength)),
      h("span.row-about", {}, h("span.mono", {}, run.run_id), ` · ${runSummary(run)}`),
      runBadge(run),
    ),
  );
