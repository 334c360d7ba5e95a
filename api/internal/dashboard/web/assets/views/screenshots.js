// The pictures that the browser check took.
/** @import { Task } from "../types.js" */
import { path } from "../api.js";
import { picture, pictureType } from "../blobs.js";
import { h } from "../dom.js";
import { empty, paged } from "../widgets.js";

/** @param {Task} task */
export const screenshotsOf = (task) =>
  (task.report.checks ?? []).flatMap((check) => check.artifacts ?? []).filter(pictureType);

/** @param {Task} task */
export async function screenshotsTab(task) {
  const { items, pager } = paged(screenshotsOf(task), { label: "screenshots", size: 12 });
  if (items.length === 0) return empty("No screenshots", "The browser check takes them, of projects that have pages.");
  return [h("div.shots", {}, await Promise.all(items.map((name) => screenshot(task, name)))), pager];
}

/**
 * @param {Task} task
 * @param {string} name
 */
async function screenshot(task, name) {
  const caption = name.replace(/^screenshots\/|\.png$/g, "");
  const shown = await picture(path`tasks/${task.id}/artifacts/${name}`, task.report.tree_sha256 ?? "").then(
    (src) =>
      h(
        "a",
        { href: src, target: "_blank", title: "Open at full size" },
        h("img", { src, alt: `Screenshot of ${caption}` }),
      ),
    (error) => h("p.problem", {}, error.message),
  );
  return h("figure.card", { "data-key": name }, shown, h("figcaption.mono", {}, caption));
}
