// Small parts that several views have.
/** @import { Child } from "./dom.js" */
import { linkWith, numberParameter } from "./address.js";
import { h } from "./dom.js";
import { cut, number } from "./format.js";

/**
 * Stands where there is nothing to show.
 * @param {string | Node} title
 * @param {string} text
 * @param {Child} [action]
 */
export const empty = (title, text, action) =>
  h("div.empty", {}, typeof title === "string" ? h("h2", {}, title) : title, h("p", {}, text), action);

/**
 * @param {string} tone
 * @param {string} title
 * @param {Child[]} body
 */
export const callout = (tone, title, ...body) =>
  h("div.callout", { "data-tone": tone, "data-key": title }, h("strong", {}, title), h("div.prose", {}, body));

/** @param {([string, Child] | false | "" | undefined)[]} pairs */
export const facts = (...pairs) =>
  h(
    "dl.facts",
    {},
    pairs.map((pair) => pair && h("div", {}, h("dt", {}, pair[0]), h("dd", {}, pair[1]))),
  );

/**
 * Links of which one is current, such as tabs or filters.
 * @param {"tabs" | "chips"} look
 * @param {string} label
 * @param {{ name: string, href: string, isCurrent: boolean, count?: number }[]} choices
 */
export const chooser = (look, label, choices) =>
  h(
    `nav.${look}`,
    { "aria-label": label },
    choices.map(({ name, href, isCurrent, count }) =>
      h(
        "a",
        { href, "data-key": name, "aria-current": isCurrent && "true" },
        name,
        count ? [" ", h("span.count", {}, number(count))] : null,
      ),
    ),
  );

/** The most of a goal that a heading shows. */
export const titleLength = 160;

/**
 * The top of a task's or a run's page.
 * @param {string} title
 * @param {Child} status
 * @param {Child} actions
 */
export const pageHead = (title, status, actions) =>
  h(
    "header.page-head",
    {},
    h("div.page-status", {}, status),
    h("h1", {}, cut(title, titleLength)),
    h("div.actions", { role: "group", "aria-label": "Actions", tabindex: -1 }, actions),
  );

/**
 * A link that keeps its place, and the focus, when it has nowhere to lead.
 * @param {string} label
 * @param {string | false} href
 */
export const stepLink = (label, href) =>
  h(
    "a.button",
    { href, role: !href && "link", tabindex: 0, "aria-disabled": !href && "true", "data-key": label },
    label,
  );

/**
 * Links to the pages before and after this one.
 * @param {string} label
 * @param {number} page
 * @param {boolean} hasMore
 * @param {string} position
 * @param {string} [name] The parameter that holds the page.
 */
export const pager = (label, page, hasMore, position, name = "page") =>
  (page > 1 || hasMore) &&
  h(
    "nav.pager",
    { "aria-label": `Pages of ${label}` },
    stepLink("Previous", page > 1 && linkWith({ [name]: page - 1 })),
    h("span", {}, position),
    stepLink("Next", hasMore && linkWith({ [name]: page + 1 })),
  );

/**
 * Cuts out the page of a long list that the address names, or else the one that has the item at an index.
 * @template T
 * @param {T[]} all
 * @param {{ label: string, size: number, name?: string, index?: number }} options
 */
export function paged(all, { label, size, name = "page", index = 0 }) {
  const last = Math.max(1, Math.ceil(all.length / size));
  const page = Math.min(last, numberParameter(name) || Math.floor(Math.max(0, index) / size) + 1);
  const start = (page - 1) * size;
  const items = all.slice(start, start + size);
  const position = `${number(start + 1)}–${number(start + items.length)} of ${number(all.length)}`;
  return { items, start, pager: pager(label, page, page < last, position, name) };
}
