// Which view an address names.
/** @import { View } from "./types.js" */
import { currentAddress } from "./address.js";
import { h } from "./dom.js";
import { isLocked } from "./key.js";
import { comparisonView } from "./views/comparison.js";
import { runView } from "./views/run.js";
import { runListView } from "./views/run-list.js";
import { taskView } from "./views/task.js";
import { taskListView } from "./views/task-list.js";
import { unlockView } from "./views/unlock.js";

/** @returns {View} */
export function route() {
  const [section, id, part, other] = currentAddress().parts;
  if (isLocked()) return unlockView();
  if (!section || section === "tasks") return id ? taskView(id, part) : taskListView();
  if (section === "runs" && part === "diff" && other) return comparisonView(id, other);
  if (section === "runs") return id ? runView(id) : runListView();
  return {
    key: "nowhere",
    hear: () => undefined,
    draw: async () => h("div.empty", {}, h("h1", {}, "There is no such page"), h("a", { href: "#/" }, "See the tasks")),
  };
}
