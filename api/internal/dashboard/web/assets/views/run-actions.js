// Comparing, continuing and forking a run.
/** @import { Run, WholeStep } from "../types.js" */
import { link } from "../address.js";
import { path, post, read } from "../api.js";
import { h } from "../dom.js";
import { cut } from "../format.js";
import { action, ask, budgetField, budgetOf, field, select } from "../forms.js";
import { refresh } from "../screen.js";

/** @param {Run} run */
export const runActions = (run) => [
  (run.state ? run.state === "BLOCKED" || run.state === "FAILED" : run.purpose === "fork") &&
    action("Continue…", () => askToContinue(run)),
  run.source && h("a.button", { href: link(["runs", run.source, "diff", run.run_id]) }, "Compare with its source"),
  action("Compare…", () => askToCompare(run)),
];

/** @param {Run} run */
const modelFields = (run) =>
  h(
    "div.fields",
    {},
    field(
      "Model",
      h("input", {
        name: "model",
        placeholder: run.model || "provider/model",
        autocapitalize: "off",
        spellcheck: "false",
      }),
    ),
    budgetField("As before"),
  );

/** @param {Record<string, string>} values */
const modelOf = (values) => ({ model: values.model.trim() || undefined, max_budget: budgetOf(values) });

/** @param {Run} run */
const askToContinue = (run) =>
  ask(
    {
      title: "Continue this run",
      confirm: "Continue",
      submit: (values) => post(path`runs/${run.run_id}/continue`, modelOf(values)).then(refresh),
    },
    h("p", {}, "It goes on from its last step. What it has recorded is not paid for again."),
    modelFields(run),
  );

/** @param {Run} run */
async function askToCompare(run) {
  /** @type {Run[]} */
  const recent = await read("runs?limit=100");
  const others = recent
    .filter(({ run_id }) => run_id !== run.run_id)
    .map(({ run_id, title }) => [run_id, `${run_id} · ${cut(title, 60)}`]);
  /** @param {Record<string, string>} values */
  const submit = ({ typed, other }) => {
    if (!typed.trim() && !other) throw new Error("Give the id of another run.");
    location.hash = link(["runs", run.run_id, "diff", typed.trim() || other]);
  };
  ask(
    { title: "Compare with another run", confirm: "Compare", submit },
    others.length > 0 && field("A recent run", select("other", Object.fromEntries(others))),
    field(
      others.length > 0 ? "Or any run's id" : "The other run's id",
      h("input.mono", { name: "typed", autocapitalize: "off", spellcheck: "false" }),
    ),
  );
}

/**
 * @param {Run} run
 * @param {WholeStep} step
 */
export function askToFork(run, step) {
  const text = /** @type {HTMLTextAreaElement} */ (
    h("textarea.mono", { name: "rewrite", rows: 8, spellcheck: "false" })
  );
  text.value = step.value ?? ""; // as it is, with no character spelled out
  const rewrite = field("The step's new text", text);
  rewrite.hidden = true;
  /**
   * @param {string} value
   * @param {string} label
   */
  const way = (value, label) =>
    h(
      "label.choice",
      {},
      h("input", {
        type: "radio",
        name: "way",
        value,
        checked: value === "keep",
        onchange: () => (rewrite.hidden = value !== "rewrite"),
      }),
      label,
    );
  /** @param {Record<string, string>} values */
  const submit = async (values) => {
    /** @type {Run} */
    const fork = await post(path`runs/${run.run_id}/fork`, {
      at: step.hash,
      rewrite: values.way === "rewrite" ? text.value : undefined,
      again: values.way === "again",
      hold: Boolean(values.hold),
      ...modelOf(values),
    });
    location.hash = link(fork.task_id ? ["tasks", fork.task_id, "run"] : ["runs", fork.run_id]);
  };
  ask(
    { title: `Fork from step ${step.number}`, confirm: "Fork", submit },
    h("p", {}, "A new run shares the steps up to here, and goes its own way. This run stays as it is."),
    (step.rewritable || step.kind === "reply") &&
      h(
        "fieldset",
        {},
        h("legend", {}, "This step"),
        way("keep", "Keep it"),
        step.rewritable && way("rewrite", "Rewrite it"),
        step.kind === "reply" && way("again", "Ask the model again"),
      ),
    rewrite,
    modelFields(run),
    h("label.choice", {}, h("input", { type: "checkbox", name: "hold" }), "Hold the fork until I continue it"),
  );
}
