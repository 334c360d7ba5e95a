// Evaluated in the page. It reports the rendered document, and what makes it wider than the window.
(() => {
  const root = document.documentElement;
  const excess = root.scrollWidth - root.clientWidth;
  /** @param {Element} element */
  const scrollsItself = (element) => element !== document.body && getComputedStyle(element).overflowX !== "visible";
  /**
   * @param {Element} element
   * @returns {Element | undefined}
   */
  const firstTooWide = (element) => {
    if (element !== document.body && element.getBoundingClientRect().right > root.clientWidth + 1) {
      return element;
    }
    return scrollsItself(element) ? undefined : [...element.children].map(firstTooWide).find(Boolean);
  };
  const culprit = excess > 1 && document.body ? firstTooWide(document.body) : undefined;
  const hasContent =
    document.body?.innerText.trim() || document.querySelector("img, svg, canvas, video, iframe, input");
  return {
    excess,
    culprit: culprit?.outerHTML.slice(0, culprit.outerHTML.indexOf(">") + 1).slice(0, 200) ?? "",
    height: root.scrollHeight,
    blank: !hasContent,
    html: root.outerHTML.slice(0, 2_000_000),
  };
})();
