// Making elements, and bringing those on the page up to date. A string only ever becomes a text node or an attribute.
import { legible } from "./format.js";

/**
 * @typedef {Node | string | number | false | null | undefined} Leaf
 * @typedef {Leaf | Iterable<Leaf | Iterable<unknown>>} Child
 * @typedef {Record<string, string | number | boolean | undefined | ((event: Event) => unknown)>} Attributes
 */

const handlers = /** @type {const} */ (["onclick", "onsubmit", "onchange", "onkeydown"]);

/**
 * Makes an element. `"a.button.quiet"` names its tag and classes.
 * @param {string} selector
 * @param {Attributes} [attributes]
 * @param {Child[]} children
 */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length > 0) element.className = classes.join(" ");
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") Reflect.set(element, name, value);
    else if (value !== undefined && value !== false) element.setAttribute(name, value === true ? "" : String(value));
  }
  for (const node of nodesOf(children)) element.append(node);
  return element;
}

/** @param {string} id An element that index.html has. */
export const byID = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * Makes an element's content like the given one, and keeps each node that it can: focus, scrolling and open details stay.
 * Nodes are matched by tag and `data-key`, or else class. The inside of one with `data-keep`, such as a form, is left alone.
 * @param {Element} parent
 * @param {Child} content
 */
export function patch(parent, content) {
  const wanted = nodesOf([content]);
  /** @type {Map<string, ChildNode[]>} */
  const spare = new Map();
  for (const node of [...parent.childNodes].reverse()) {
    const alike = spare.get(identity(node)) ?? [];
    alike.push(node);
    spare.set(identity(node), alike);
  }
  const kept = wanted.map((node) => spare.get(identity(node))?.pop());
  for (const node of [...spare.values()].flat()) node.remove();
  let next = parent.firstChild;
  wanted.forEach((node, i) => {
    const old = kept[i];
    if (old) update(old, node);
    if (old && old === next) next = old.nextSibling;
    else parent.insertBefore(old ?? node, next);
  });
}

/** @param {Node} node */
const identity = (node) =>
  `${node.nodeName} ${node instanceof HTMLElement ? (node.dataset.key ?? node.className) : ""}`;

/**
 * @param {Node} old
 * @param {Node} fresh
 */
function update(old, fresh) {
  if (!(old instanceof HTMLElement && fresh instanceof HTMLElement)) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  if ("keep" in old.dataset) return;
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === "open" || value === old.getAttribute(name)) continue;
    if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
  for (const name of handlers) Reflect.set(old, name, fresh[name]);
  patch(old, [...fresh.childNodes]);
}

/**
 * @param {unknown[]} children
 * @returns {Node[]}
 */
const nodesOf = (children) =>
  children
    .flat(Infinity)
    .filter((child) => child || child === 0)
    .map((child) => (child instanceof Node ? child : document.createTextNode(legible(String(child)))));
