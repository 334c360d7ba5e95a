// The form that starts a task.
import { link } from "../address.js";
import { post } from "../api.js";
import { h } from "../dom.js";
import { budgetField, budgetOf, field, form, select } from "../forms.js";

/** @type {HTMLFormElement | undefined} */
let draft;

/** Returns the same form until it is sent, so that a look at another page loses nothing that was typed. */
export const newTask = () => (draft ??= build());

const build = () =>
  form(
    "form.card.stack.new-task",
    start,
    field(
      "What should Forge build?",
      h("textarea", {
        name: "goal",
        rows: 3,
        required: true,
        onkeydown: sendOnControlEnter,
        placeholder: "Library API: books with a title, a unique ISBN and a price",
      }),
    ),
    h(
      "details.more",
      {},
      h("summary", {}, "More options"),
      h(
        "div.stack",
        {},
        field(
          "Requirements",
          h("textarea", { name: "requirements", rows: 3 }),
          "One on each line. Each must be proven.",
        ),
        h(
          "div.fields",
          {},
          field("Stack", select("stack", { "": "As the goal says", python: "Python", node: "Node", go: "Go" })),
          field(
            "Mode",
            select("mode", { autonomous: "Build at once", interactive: "Wait for approval", plan_only: "Plan only" }),
          ),
          budgetField("10"),
        ),
        field(
          "Spec",
          h("textarea.mono", { name: "spec", rows: 4, spellcheck: "false" }),
          "A SQL schema or an OpenAPI document.",
        ),
      ),
    ),
    h("button.primary", { title: "Ctrl+Enter" }, "Start task"),
  );

/** @param {Event} event */
function sendOnControlEnter(event) {
  if (event instanceof KeyboardEvent && event.key === "Enter" && (event.ctrlKey || event.metaKey))
    draft?.requestSubmit();
}

/** @param {Record<string, string>} values */
async function start(values) {
  const { goal, stack, mode, spec } = values;
  const requirements = values.requirements.split("\n").filter((line) => line.trim());
  const task = await post("tasks", { goal, stack, mode, spec, requirements, max_budget: budgetOf(values) });
  draft?.reset();
  location.hash = link(["tasks", task.id]);
}
