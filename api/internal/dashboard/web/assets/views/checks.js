// A task's ten checks, with their findings.
/** @import { Check, Finding, Task } from "../types.js" */
import { link } from "../address.js";
import { h } from "../dom.js";
import { count, dotted, duration, words } from "../format.js";
import { badge } from "../status.js";
import { empty } from "../widgets.js";
import { hasEnded } from "./task-state.js";

/** @param {Task} task */
export function checksTab(task) {
  const { checks } = task.report;
  if (!checks) {
    if (hasEnded(task)) return empty("Nothing was checked", "The task stopped before its checks.");
    return task.state === "VERIFYING"
      ? empty("The checks are running", "Their results appear here once all have ended.")
      : empty("No checks yet", "The ten checks run once the files are written.");
  }
  return h(
    "ul.card.rows",
    {},
    checks.map((check) => h("li", { "data-key": `${check.name} ${check.status}` }, checkRow(task, check))),
  );
}

/**
 * @param {Task} task
 * @param {Check} check
 */
function checkRow(task, { name, status, summary, duration_ms, findings, notes, commands }) {
  const head = [
    h("strong", {}, words(name)),
    badge(status),
    h(
      "span.check-summary",
      {},
      summary,
      notes.map((note) => h("small", {}, `Note: ${note}`)),
    ),
    h(
      "span.muted.check-time",
      {},
      dotted(findings.length > 0 && count(findings.length, "finding"), duration_ms > 0 && duration(duration_ms)),
    ),
  ];
  if (findings.length + commands.length === 0) return h("div.check", {}, head);
  return h(
    "details",
    { open: status === "failed" },
    h("summary.check", {}, head),
    h(
      "div.stack.check-body",
      {},
      findings.map((found) => finding(task, found)),
      commands.map(({ command, exit_code }) =>
        h("p.mono.prose", {}, `$ ${command} `, h("span.muted", {}, `(exit ${exit_code})`)),
      ),
    ),
  );
}

/**
 * @param {Task} task
 * @param {Finding} finding
 */
const finding = (task, { rule, severity, file, line, message, fix, blocking }) =>
  h(
    "div.finding",
    {},
    h(
      "div.inline",
      {},
      badge(severity),
      h("strong", {}, rule),
      file &&
        file !== "." &&
        h("a.mono", { href: link(["tasks", task.id, "files"], { file, line }) }, `${file}:${line}`),
      !blocking && h("span.muted", {}, "does not block"),
    ),
    h("p.mono.prose", {}, message),
    fix && h("p.prose", {}, h("strong", {}, "Fix: "), fix),
  );
