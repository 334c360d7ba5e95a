// A task's events, oldest first.
/** @import { Task, TaskEvent } from "../types.js" */
import { link, numberParameter } from "../address.js";
import { path, read } from "../api.js";
import { h } from "../dom.js";
import { clock, cut, dollars, dotted, duration, tokens } from "../format.js";
import { empty, stepLink } from "../widgets.js";

const pageSize = 500;
const maxMessage = 5000;

/** @param {Task} task */
export async function logsTab(task) {
  const after = numberParameter("after");
  /** @type {TaskEvent[]} */
  const events = await read(path`tasks/${task.id}/logs?after=${after}&limit=${pageSize + 1}`);
  const here = ["tasks", task.id, "logs"];
  const hasMore = events.length > pageSize;
  return [
    events.length > 0
      ? h("ol.card.log", {}, events.slice(0, pageSize).map(line))
      : empty("No events", "They appear here as the task works."),
    (after > 0 || hasMore) &&
      h(
        "nav.pager",
        { "aria-label": "Pages of the log" },
        stepLink("First", after > 0 && link(here)),
        stepLink("Next", hasMore && link(here, { after: events[pageSize - 1].id })),
      ),
  ];
}

/** @param {TaskEvent} event */
function line({ id, time, event, stage, state, message, result, exit_code, provider, model, usage }) {
  const text = dotted(
    stage?.stage,
    event === "stage.ended" && stage && `${stage.status} in ${duration(stage.duration_ms)}`,
    state,
    result,
    model && `${provider}/${model}`,
    usage && `${tokens(usage)}, ${dollars(usage.cost)}`,
    message && cut(message, maxMessage),
    exit_code !== undefined && `exit ${exit_code}`,
  );
  const isBad = stage?.status === "failed" || state === "FAILED" || result === "failed" || Boolean(exit_code);
  return h(
    "li",
    { "data-key": id, "data-tone": isBad && "bad" },
    h("time.muted", { datetime: time }, clock(time)),
    h("strong", {}, event),
    h("span.prose", {}, text),
  );
}
