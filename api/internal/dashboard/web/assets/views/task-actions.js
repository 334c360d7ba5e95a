// What an operator can do to a task, by its state.
/** @import { Task } from "../types.js" */
import { path, post, request } from "../api.js";
import { download } from "../blobs.js";
import { h } from "../dom.js";
import { action, ask } from "../forms.js";
import { refresh } from "../screen.js";
import { awaitsApproval, hasEnded, hasFiles, hasStopped } from "./task-state.js";

/** @param {Task} task */
export function taskActions(task) {
  const route = path`tasks/${task.id}`;
  /** @param {string} verb */
  const send = (verb) => () => post(`${route}/${verb}`).finally(refresh);
  const cancel = () =>
    ask(
      { title: "Cancel this task?", confirm: "Cancel the task", destroys: true, submit: send("cancel") },
      h("p", {}, "Its work stops, and it cannot be resumed."),
    );
  const remove = () =>
    ask(
      {
        title: "Delete this task?",
        confirm: "Delete the task",
        destroys: true,
        submit: () => request(route, { method: "DELETE" }).then(() => location.replace("#/")),
      },
      h("p", {}, "Its files, report and logs are removed for good."),
    );
  const isSettled = hasStopped(task) && hasFiles(task);
  return [
    awaitsApproval(task)
      ? action("Approve", send("resume"), { class: "primary" })
      : ["BLOCKED", "FAILED"].includes(task.state) && action("Resume", send("resume"), { class: "primary" }),
    isSettled &&
      action("Download", () => download(`${route}/archive`, `${task.id}.zip`), {
        class: task.state === "COMPLETED" && "primary",
      }),
    isSettled && task.report_stale && action("Check again", send("verify")),
    !hasStopped(task) && action("Pause", send("pause")),
    hasEnded(task) ? action("Delete", remove) : action("Cancel", cancel),
  ];
}
