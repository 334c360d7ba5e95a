// Evaluated in the page. It makes one step of a journey and returns "", or else says what stands in the way.
// oxlint-disable no-unused-expressions -- Forge calls it
/** @param {{action: "see" | "click" | "fill" | "choose" | "check", target: string, value: string}} step */
({ action, target, value }) => {
  /** @param {string} text */
  const tidy = (text) => text.replace(/\s+/g, " ").trim();
  /** @param {Element} element */
  const isVisible = (element) => element.checkVisibility({ visibilityProperty: true });
  /**
   * The text as it is written, whatever letter case the styles show it in. What a control holds is no part of it.
   * @param {Node} node
   * @param {boolean} isName whether it is what a screen reader would say
   * @returns {string}
   */
  const textOf = (node, isName) => {
    if (!(node instanceof Element)) {
      return node instanceof Text ? node.data : "";
    }
    const { display, opacity } = getComputedStyle(node);
    const isLeftOut = isName ? node.matches("[aria-hidden=true]") : opacity === "0";
    if (isLeftOut || node.matches("select, textarea") || (display !== "contents" && !isVisible(node))) {
      return "";
    }
    const children = node.matches("details:not([open])") ? node.querySelectorAll(":scope > summary") : node.childNodes;
    const own = isName && (node.getAttribute("aria-label") || node.getAttribute("alt"));
    const text = own || [...children].map((child) => textOf(child, isName)).join("");
    return display === "inline" && !node.matches("br") ? text : ` ${text} `;
  };
  /** @param {HTMLInputElement} element */
  const namesOf = (element) => {
    const ids = element.getAttribute("aria-labelledby")?.split(/\s+/) ?? [];
    const own =
      ids.map((id) => document.getElementById(id)?.textContent).join(" ") || element.getAttribute("aria-label");
    const labels = [...(element.labels ?? [])].map((label) => textOf(label, true));
    if (action !== "click") {
      return [own ?? "", ...labels].map(tidy);
    }
    return [tidy(own || (element.matches("input") ? element.value : textOf(element, true)).trim() || element.title)];
  };
  /** @param {Element} element */
  const isUncovered = (element) => {
    element.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
    return [...element.getClientRects()].some((box) =>
      element.contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2)),
    );
  };
  /** @param {Element} element */
  const announceChange = (element) => {
    element.dispatchEvent(new Event("input", { bubbles: true }));
    element.dispatchEvent(new Event("change", { bubbles: true }));
  };

  if (document.readyState !== "complete") {
    return "the page is still loading";
  }
  if (action === "see") {
    return tidy(textOf(document.body, false)).includes(tidy(target)) ? "" : "the page does not show it";
  }
  const selector = {
    click: "button, a[href], summary, [role=button], [role=link], [role=tab], input:is([type=submit], [type=button])",
    fill: "textarea, input:not([type=checkbox], [type=radio], [type=file], [type=submit], [type=button])",
    choose: "select",
    check: "input:is([type=checkbox], [type=radio])",
  }[action];
  const scope = [...document.querySelectorAll(":modal")].at(-1) ?? document;
  const found = /** @type {NodeListOf<HTMLInputElement>} */ (scope.querySelectorAll(selector));
  const named = [...found].filter((e) => isVisible(e) && namesOf(e).includes(tidy(target)));
  const enabled = named.filter((e) => !e.matches(":disabled, [aria-disabled=true], [readonly], [inert] *"));
  const element = enabled.find((e) => action !== "click" || isUncovered(e));
  if (!element) {
    return enabled.length ? "something covers it" : named.length ? "it is disabled" : "nothing visible has that name";
  }
  element.focus();
  if (action === "fill") {
    // React watches the element's own setter, and takes no change made through it for the user's.
    Object.getOwnPropertyDescriptor(Object.getPrototypeOf(element), "value")?.set?.call(element, value);
    if (value && !element.value) {
      return `a field of type ${element.type} does not take ${JSON.stringify(value)}`;
    }
    announceChange(element);
  } else if (action === "choose") {
    const option = [...element.querySelectorAll("option")].find((o) => !o.disabled && tidy(o.text) === tidy(value));
    if (!option) {
      return `it has no option ${JSON.stringify(value)}`;
    }
    option.selected = true;
    announceChange(element);
  } else if (action === "click" || !element.checked) {
    element.click();
  }
  return "";
};
