// One task: where it stands, and a tab for each kind of evidence.
/** @import { Stage, Task, View } from "../types.js" */
import { link } from "../address.js";
import { path, read } from "../api.js";
import { h } from "../dom.js";
import { count, date, dollars, dotted, duration, number, tokens, words } from "../format.js";
import { failure } from "../screen.js";
import { sign, toneOf } from "../status.js";
import { callout, chooser, facts, pageHead, titleLength } from "../widgets.js";
import { checksTab } from "./checks.js";
import { filesTab } from "./files.js";
import { ledgerTab } from "./ledger.js";
import { logsTab } from "./logs.js";
import { repairsTab } from "./repairs.js";
import { runTab } from "./run.js";
import { screenshotsOf, screenshotsTab } from "./screenshots.js";
import { taskActions } from "./task-actions.js";
import { awaitsApproval, stateBadge } from "./task-state.js";

/** @type {{ name: string, draw: (task: Task) => import("../dom.js").Child | Promise<import("../dom.js").Child>, count?: (task: Task) => number }[]} */
const tabs = [
  { name: "checks", draw: checksTab },
  { name: "ledger", draw: ledgerTab, count: (task) => task.ledger.length },
  { name: "files", draw: filesTab },
  { name: "screenshots", draw: screenshotsTab, count: (task) => screenshotsOf(task).length },
  { name: "repairs", draw: repairsTab, count: (task) => task.repairs.length },
  { name: "run", draw: runTab },
  { name: "logs", draw: logsTab },
];

/**
 * @param {string} id
 * @param {string} [chosen] The tab.
 * @returns {View}
 */
export const taskView = (id, chosen) => ({
  key: `task ${id}`,
  hear: (event) => (event.task_id === id ? "reread" : undefined),
  async draw() {
    /** @type {Task} */
    const task = await read(path`tasks/${id}`);
    const tab = tabs.find(({ name }) => name === chosen) ?? tabs[awaitsApproval(task) ? 1 : 0];
    const choices = tabs.map(({ name, count }) => ({
      name: words(name),
      href: link(["tasks", id, name]),
      isCurrent: name === tab.name,
      count: count?.(task),
    }));
    return [
      pageHead(
        task.goal,
        [h("span", { role: "status" }, stateBadge(task)), h("span.mono.muted", {}, task.id)],
        taskActions(task),
      ),
      wholeGoal(task),
      notices(task),
      h(
        "section.card.overview",
        { "aria-label": "Progress and cost" },
        h("ol.timeline", { "aria-label": "Stages" }, task.plan.map(stage)),
        about(task),
      ),
      chooser("tabs", "Parts of the task", choices),
      h(
        "section.stack",
        { "data-key": tab.name, "aria-label": words(tab.name) },
        await Promise.resolve(tab.draw(task)).catch(failure),
      ),
    ];
  },
});

/** @param {Task} task */
const wholeGoal = ({ goal, requirements }) =>
  (goal.length > titleLength || requirements.length > 0) &&
  h(
    "details.more",
    {},
    h(
      "summary",
      {},
      requirements.length > 0 ? `The whole goal, and ${count(requirements.length, "requirement")}` : "The whole goal",
    ),
    h(
      "div.card.stack",
      {},
      h("p.prose", {}, goal),
      requirements.length > 0 &&
        h(
          "ul.bullets",
          {},
          requirements.map((text) => h("li", {}, text)),
        ),
    ),
  );

/** @param {Task} task */
const notices = (task) => [
  task.error && callout("bad", words(task.error), task.error_message),
  awaitsApproval(task) &&
    callout("warn", "The plan is ready", "Read the ledger and its assumptions. Nothing is built until you approve."),
  task.report_stale && callout("warn", "The report is stale", "The files have changed since they were checked."),
];

/** @param {Stage} stage */
const stage = ({ stage, status, duration_ms }) =>
  h(
    "li",
    { "data-tone": toneOf(status), "aria-current": status === "running" && "step" },
    sign(status),
    h("span.stage-name", {}, words(stage)),
    h("span.muted", {}, status === "done" ? [h("span.unseen", {}, "done in "), duration(duration_ms)] : status),
  );

/** @param {Task} task */
function about(task) {
  const { usage } = task;
  const extras = dotted(
    usage.cached_input_tokens > 0 && `${number(usage.cached_input_tokens)} cached`,
    usage.unpriced_tokens > 0 && `${number(usage.unpriced_tokens)} with no price`,
  );
  return facts(
    ["Started", date(task.created_at)],
    ["Project", dotted(task.kind, task.stack) || "Not known"],
    ["Mode", words(task.mode)],
    ["Cost", `${dollars(task.budget_consumed)} of ${dollars(task.max_budget)}`],
    ["Model use", usage.calls > 0 ? dotted(count(usage.calls, "call"), tokens(usage), extras) : "None"],
  );
}
