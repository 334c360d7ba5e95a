// A list from which one item is chosen, to be shown beside it. Tab passes it in one stop, and the arrows move within it.
/** @import { Child } from "./dom.js" */
import { h } from "./dom.js";

/**
 * @param {string} label
 * @param {{ key: string, href: string, isChosen: boolean, wasAsked: boolean, content: Child }[]} items
 */
export function picker(label, items) {
  const stop = items.find(({ isChosen }) => isChosen) ?? items[0];
  const entries = items.map((item) => {
    const { key, href, isChosen, wasAsked, content } = item;
    const state = { tabindex: item !== stop && -1, "aria-current": isChosen && "true", "data-reveal": wasAsked };
    return h("li", { "data-key": key }, h("a", { href, ...state }, content));
  });
  return [
    h("ul.card.picker", { "aria-label": label, "aria-describedby": "picker-keys", onkeydown: move }, entries),
    h("small", { id: "picker-keys" }, "The arrow keys move, and Enter opens."),
  ];
}

/** @param {Event} event */
function move(event) {
  if (!(event instanceof KeyboardEvent) || event.altKey || event.ctrlKey || event.metaKey) return;
  const links = [.../** @type {HTMLElement} */ (event.currentTarget).querySelectorAll("a")];
  const at = links.findIndex((link) => link === event.target);
  const to = { ArrowUp: at - 1, ArrowDown: at + 1, Home: 0, End: links.length - 1 }[event.key];
  if (to === undefined) return;
  event.preventDefault();
  links[to]?.focus();
}
