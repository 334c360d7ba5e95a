// Forms, dialogs and buttons that call the API.
/** @import { Attributes, Child } from "./dom.js" */
import { byID, h } from "./dom.js";
import { sentence } from "./format.js";

/** @typedef {(values: Record<string, string>, form: HTMLFormElement) => unknown} Submit */

/**
 * @param {string} label
 * @param {HTMLElement} control
 * @param {string} [hint]
 */
export const field = (label, control, hint) =>
  h("label.field", {}, h("span", {}, label), control, hint && h("small", {}, hint));

/**
 * @param {string} name
 * @param {Record<string, string>} options Each value's label.
 */
export const select = (name, options) =>
  h(
    "select",
    { name },
    Object.entries(options).map(([value, label]) => h("option", { value }, label)),
  );

/** @param {string} placeholder What holds if it is left empty. */
export const budgetField = (placeholder) =>
  field("Budget in US dollars", h("input", { name: "budget", type: "number", min: 0, step: "any", placeholder }));

/** @param {Record<string, string>} values Those of a form with a budgetField. */
export const budgetOf = (values) => (values.budget ? Number(values.budget) : undefined);

/** @type {WeakSet<Element>} */
const busy = new WeakSet();

/**
 * Does an element's work, unless it is at it already. The element is not disabled, which would cost it the focus.
 * @param {HTMLElement} element
 * @param {() => unknown} work
 * @param {(message: string) => void} report Gets the error's message, or "" at the start.
 */
async function once(element, work, report) {
  if (busy.has(element)) return;
  busy.add(element);
  element.ariaBusy = "true";
  report("");
  try {
    await work();
  } catch (error) {
    report(sentence(error instanceof Error ? error.message : String(error)));
  }
  busy.delete(element);
  element.ariaBusy = null;
}

/**
 * A form that live updates leave alone. It shows what `submit` throws.
 * @param {string} selector
 * @param {Submit} submit
 * @param {Child[]} children
 */
export function form(selector, submit, ...children) {
  const problem = h("p.problem", { role: "alert" });
  const element = /** @type {HTMLFormElement} */ (h(selector, { "data-keep": true }, children, problem));
  element.onsubmit = (event) => {
    event.preventDefault();
    const values = Object.fromEntries([...new FormData(element)].map(([name, value]) => [name, String(value)]));
    void once(
      element,
      () => submit(values, element),
      (message) => (problem.textContent = message),
    );
  };
  return element;
}

/** @param {string} message */
function notify(message) {
  const dismiss = h("button.quiet", { type: "button", onclick: () => notify("") }, "Dismiss");
  byID("notice").replaceChildren(...(message ? [h("p", {}, message), dismiss] : []));
}

/**
 * A button. What `work` throws is shown in the page's notice.
 * @param {string} label
 * @param {() => unknown} work
 * @param {Attributes} [attributes]
 */
export const action = (label, work, attributes) =>
  h(
    "button",
    {
      type: "button",
      "data-key": label,
      onclick: (event) => once(/** @type {HTMLElement} */ (event.currentTarget), work, notify),
      ...attributes,
    },
    label,
  );

/**
 * Opens a dialog, which closes once `submit` has succeeded. If it destroys something, the focus starts on the way out.
 * @param {{ title: string, confirm: string, destroys?: boolean, submit: Submit }} options
 * @param {Child[]} body
 */
export function ask({ title, confirm, destroys, submit }, ...body) {
  const dialog = /** @type {HTMLDialogElement} */ (h("dialog", { "aria-labelledby": "dialog-title" }));
  /** @type {(...given: Parameters<Submit>) => Promise<void>} */
  const submitAndClose = async (values, element) => {
    await submit(values, element);
    dialog.close();
  };
  dialog.append(
    form(
      "form.stack",
      submitAndClose,
      h("h2", { id: "dialog-title" }, title),
      body,
      h(
        "div.actions",
        {},
        h("button", { type: "button", autofocus: destroys, onclick: () => dialog.close() }, "Go back"),
        h(destroys ? "button.danger" : "button.primary", {}, confirm),
      ),
    ),
  );
  dialog.onclose = () => dialog.remove();
  document.body.append(dialog);
  dialog.showModal();
}
