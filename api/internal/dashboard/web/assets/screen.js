// Drawing the current view, and what happens to focus and scrolling when the address changes.
/** @import { View } from "./types.js" */
import { dropReplies, Refusal } from "./api.js";
import { dropPictures } from "./blobs.js";
import { byID, h, patch } from "./dom.js";
import { cut, sentence } from "./format.js";
import { empty } from "./widgets.js";

/** A step is named by the hash of its content, so it never changes. */
const unchanging = /^runs\/[^/]+\/steps\//;

const main = byID("main");
/** @type {View | undefined} */
let view;
let drawings = 0;
let isStale = false;
/** What to do once the view that was asked for is on the page. @type {(() => void) | undefined} */
let onArrival;

export const currentView = () => view;

export const needsRefresh = () => isStale;

/** Notes that what was read is out of date, so that the next change of address reads again. */
export const markStale = () => void (isStale = true);

/**
 * Goes to a view. Within one page, focus stays where it is.
 * @param {View} next
 * @param {number} [scrolled] How far down the reader was, if they have been here before.
 */
export function show(next, scrolled) {
  const isFirst = !view;
  const isNewPage = next.key !== view?.key;
  view = next;
  if (isNewPage || isStale) dropReplies(isNewPage ? undefined : unchanging);
  isStale = false;
  if (isNewPage) {
    patch(main, h("p.loading", {}, "Loading…"));
    dropPictures();
  }
  main.ariaBusy = "true";
  onArrival = () => {
    const wanted = main.querySelector("[autofocus]");
    if (wanted instanceof HTMLElement && isNewPage) wanted.focus();
    else if (!isFirst && (isNewPage || document.activeElement === document.body)) main.focus({ preventScroll: true });
    if (isNewPage) scrollTo(0, scrolled ?? 0);
    if (!isNewPage || !scrolled) reveal();
  };
  return draw();
}

/** Scrolls to what the address points at: an entry in a list, then its detail, then a line of that. */
function reveal() {
  for (const element of main.querySelectorAll("[data-reveal]")) {
    element.scrollIntoView({ block: element.getAttribute("data-reveal") === "center" ? "center" : "nearest" });
  }
}

/** Reads everything again, and draws it. */
export function refresh() {
  isStale = false;
  dropReplies(unchanging);
  return draw();
}

/** Draws the view from what has been read. A drawing that a later one overtakes is dropped. */
export async function draw() {
  const drawing = ++drawings;
  const content = await view?.draw().catch((error) => {
    const isPassing = error instanceof Refusal && (error.status === 0 || error.status >= 429);
    if (!isPassing || onArrival) return failure(error, "h1");
    isStale = true; // what is on the page is better than an error
    return null;
  });
  if (drawing !== drawings || content === null) return;
  const group = document.activeElement?.closest("[role=group]");
  patch(main, content);
  // A button such as Approve goes once it has worked, and leaves the focus to its group.
  if (group instanceof HTMLElement && document.activeElement === document.body) group.focus({ preventScroll: true });
  main.ariaBusy = null;
  document.title = `${cut(main.querySelector("h1")?.textContent ?? "", 60)} · Forge`;
  onArrival?.();
  onArrival = undefined;
}

/** Reads everything again, even what failed and cannot change. */
export function retry() {
  dropReplies();
  return draw();
}

/**
 * Says why something cannot be shown.
 * @param {Error} error
 * @param {string} [heading] The tag of its title.
 */
export function failure(error, heading = "h2") {
  const isMissing = error instanceof Refusal && error.status === 404;
  const again = h("button", { type: "button", onclick: retry }, "Try again");
  return empty(h(heading, {}, isMissing ? "Not found" : "This cannot be shown"), sentence(error.message), again);
}
