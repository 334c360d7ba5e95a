// A run's steps, and the one that is chosen.
/** @import { Child } from "../dom.js" */
/** @import { Run, RunWithSteps, Step, WholeStep } from "../types.js" */
import { linkWith, numberParameter, parameter } from "../address.js";
import { path, read } from "../api.js";
import { diff, plainText } from "../code.js";
import { h } from "../dom.js";
import { cut, dollars, dotted, tokens, words } from "../format.js";
import { action } from "../forms.js";
import { picker } from "../picker.js";
import { failure } from "../screen.js";
import { empty, paged, stepLink } from "../widgets.js";
import { askToFork } from "./run-actions.js";

/**
 * @param {RunWithSteps} run
 * @param {Child} [actions]
 */
export async function steps(run, actions) {
  const sought = parameter("find");
  const found = run.steps.filter(({ kind, summary }) =>
    `${kind} ${summary}`.toLowerCase().includes(sought.toLowerCase()),
  );
  const asked = run.steps.find((step) => step.number === numberParameter("step"));
  const chosen = asked ?? found[0];
  const index = found.indexOf(chosen);
  const { items, pager } = paged(found, { label: "steps", size: 200, index });
  const entries = items.map((step) => ({
    key: step.hash,
    href: stepAddress(step),
    isChosen: step === chosen,
    wasAsked: step === asked,
    content: stepLine(step),
  }));
  return [
    h("div.toolbar", {}, finder(sought), h("div.actions", {}, actions)),
    chosen
      ? h(
          "div.split.wide",
          {},
          h("div.stack", {}, picker("Steps", entries), pager),
          await detail(run, chosen, [found[index - 1], found[index + 1]], Boolean(asked)).catch(failure),
        )
      : empty("No steps", sought ? `No step's kind or summary has “${sought}”.` : "The run has none yet."),
  ];
}

/** @param {Step} step */
const stepAddress = (step) => linkWith({ step: step.number, page: undefined, lines: undefined });

/** @param {Step} step */
export const stepLine = ({ number, kind, summary }) =>
  h(
    "span.step",
    {},
    h("span.muted", {}, number),
    h("span.kind", { "data-kind": kind }, kind),
    h("span.step-summary", {}, cut(summary, 200)),
  );

/** @param {string} sought */
function finder(sought) {
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    const text = String(new FormData(/** @type {HTMLFormElement} */ (event.currentTarget)).get("find")).trim();
    const isNumber = /^\d+$/.test(text);
    location.hash = linkWith({ find: isNumber ? "" : text, step: isNumber ? text : "", page: "" });
  };
  return h(
    "form.finder",
    { role: "search", onsubmit },
    h("input", {
      name: "find",
      type: "search",
      value: sought,
      "aria-label": "Find steps",
      placeholder: "A step's number, kind or words",
    }),
    h("button", {}, "Find"),
  );
}

/**
 * @param {Run} run
 * @param {Step} step
 * @returns {Promise<WholeStep>}
 */
export const readStep = (run, step) => read(path`runs/${run.run_id}/steps/${step.hash}`);

/**
 * @param {WholeStep} step
 * @param {string} [name] The parameter that holds the page of its diff.
 */
export const stepContent = (step, name) => [
  h(
    "p.muted",
    {},
    dotted(step.hash.slice(0, 12), step.model, step.usage && `${tokens(step.usage)}, ${dollars(step.usage.cost)}`),
  ),
  step.text && plainText(`Text of step ${step.number}`, step.text),
  step.diff && diff(`Diff of step ${step.number}`, step.diff, name),
];

/**
 * @param {Run} run
 * @param {Step} step
 * @param {(Step | undefined)[]} neighbours
 * @param {boolean} wasAsked
 */
async function detail(run, step, [before, after], wasAsked) {
  const whole = await readStep(run, step);
  return h(
    "div.card.stack.step-detail",
    {},
    h(
      "div.detail-head",
      { "data-reveal": wasAsked },
      h("h2", {}, `Step ${step.number}: ${words(step.kind)}`),
      h(
        "div.actions",
        {},
        stepLink("Earlier", before ? stepAddress(before) : false),
        stepLink("Later", after ? stepAddress(after) : false),
        action("Fork from here…", () => askToFork(run, whole)),
      ),
    ),
    stepContent(whole),
  );
}
