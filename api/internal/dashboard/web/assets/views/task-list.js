// The first page: the form for a new task, and the tasks so far.
/** @import { Summary, Task, TaskEvent, View } from "../types.js" */
import { link, numberParameter, parameter } from "../address.js";
import { path, read } from "../api.js";
import { h } from "../dom.js";
import { cut, date, dollars, dotted, duration, number, words } from "../format.js";
import { toneOf } from "../status.js";
import { chooser, empty, pager, titleLength } from "../widgets.js";
import { newTask } from "./new-task.js";
import { stateBadge } from "./task-state.js";

const pageSize = 20;
const states = ["READY", "RUNNING", "VERIFYING", "BLOCKED", "COMPLETED", "FAILED", "CANCELLED"];

/** @returns {View} */
export function taskListView() {
  const state = parameter("state");
  const page = numberParameter("page") || 1;
  const offset = (page - 1) * pageSize;
  /** @type {Task[]} */
  let tasks = [];
  return {
    key: "tasks",
    polls: () => true,
    hear: (event) => hear(event, tasks),
    async draw() {
      /** @type {[Task[], Summary]} */
      const [listed, summary] = await Promise.all([
        read(path`tasks?status=${state}&limit=${pageSize}&offset=${offset}`),
        read("analytics/summary"),
      ]);
      tasks = listed;
      const total = state ? (summary.tasks_by_state[state] ?? 0) : summary.total_tasks;
      const position =
        tasks.length > 0 ? `${number(offset + 1)}–${number(offset + tasks.length)} of ${number(total)}` : "";
      return [
        h("header.list-head", {}, h("h1", {}, "Tasks"), h("p.muted", {}, record(summary))),
        newTask(),
        summary.total_tasks > 0 && filters(summary, state),
        tasks.length > 0
          ? h("ul.card.rows", { "aria-label": "Tasks" }, tasks.map(row))
          : summary.total_tasks > 0
            ? empty("No tasks here", "Choose another state or page.")
            : empty("No tasks yet", "Describe a service, a web app, a tool, a script or a site above."),
        pager("tasks", page, offset + pageSize < total, position),
      ];
    },
  };
}

/**
 * Most events of stages are applied to the rows as they are. The list is read again only if a state may have changed.
 * @param {TaskEvent} event
 * @param {Task[]} tasks
 */
function hear({ event, stage, task_id }, tasks) {
  const changesState = event === "stage.started" && ["project", "verification"].includes(stage?.stage ?? "");
  if (event.startsWith("task.") || changesState) return "reread";
  const planned = tasks.find(({ id }) => id === task_id)?.plan.find((known) => known.stage === stage?.stage);
  if (!planned) return undefined;
  Object.assign(planned, stage);
  return "redraw";
}

/** @param {Summary} summary */
const record = (summary) =>
  summary.completed_tasks + summary.failed_tasks > 0 &&
  `${Math.round(summary.success_rate_percentage)}% of verdicts are passes · ${duration(1000 * summary.average_duration_seconds)} on average`;

/**
 * @param {Summary} summary
 * @param {string} chosen
 */
const filters = (summary, chosen) =>
  chooser(
    "chips",
    "State",
    ["", ...states].map((state) => ({
      name: state ? words(state) : "All",
      href: link([], { state }),
      isCurrent: state === chosen,
      count: state ? summary.tasks_by_state[state] : summary.total_tasks,
    })),
  );

/** @param {Task} task */
function row(task) {
  const done = task.plan.filter(({ status }) => status === "done").length;
  const about = dotted(
    date(task.created_at),
    task.kind,
    task.stack,
    task.budget_consumed > 0 && dollars(task.budget_consumed),
    task.error ? words(task.error) : "",
  );
  return h(
    "li",
    { "data-key": task.id },
    h(
      "a.row",
      { href: link(["tasks", task.id]) },
      h("span.row-title", {}, cut(task.goal, titleLength)),
      h("span.row-about", {}, h("span.mono", {}, task.id), ` · ${about}`),
      h(
        "span.pips",
        { role: "img", "aria-label": `${done} of ${task.plan.length} stages done` },
        task.plan.map(({ status }) => h("i", { "data-tone": toneOf(status) })),
      ),
      stateBadge(task),
    ),
  );
}
