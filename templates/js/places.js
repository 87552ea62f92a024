// The reader's place: links into tabs and dropdowns, and what Back and Reload bring back.

(() => {
  const KEY = `place:${location.pathname}`;

  /** A link may lead to something that a tab or a dropdown hides, or to the dropdown itself. */
  function showTarget() {
    const target = docsbuild.targetOf(location.hash);
    if (!target?.closest("article")) return;
    // A label is an empty element before the block that it names.
    let named = /** @type {Element | null} */ (target);
    while (named?.matches("span:empty")) named = named.nextElementSibling;
    if (named?.matches("details")) docsbuild.reveal(named);
    else if (target.closest("details, .tab")) docsbuild.reveal(target);
    else return;
    target.scrollIntoView();
  }

  const dropdowns = () => [...document.querySelectorAll("article details")].filter((it) => it instanceof HTMLDetailsElement);
  const tabs = () => [...document.querySelectorAll(".tabs > input")].filter((it) => it instanceof HTMLInputElement);

  addEventListener("pagehide", () => {
    const place = { open: dropdowns().map((it) => it.open), chosen: tabs().map((it) => it.checked), top: scrollY };
    docsbuild.stored("sessionStorage", KEY, JSON.stringify(place));
  });

  /** @returns {boolean} Whether the reader has come back to the page, and finds it as it was left. */
  function restore() {
    /** @type {{open: boolean[], chosen: boolean[], top: number} | null} */
    const place = JSON.parse(docsbuild.stored("sessionStorage", KEY) ?? "null");
    if (!docsbuild.isReturn || !place) return false;
    if (place.open.length !== dropdowns().length || place.chosen.length !== tabs().length) return false;
    dropdowns().forEach((dropdown, at) => (dropdown.open = place.open[at]));
    tabs().forEach((tab, at) => (tab.checked = place.chosen[at]));
    // The browser may have scrolled while the dropdowns were still closed.
    if (place.open.length + place.chosen.length > 0) scrollTo(0, place.top);
    return true;
  }

  document.addEventListener("DOMContentLoaded", () => {
    if (restore()) return;
    showTarget();
    // Images may have moved it by then.
    addEventListener("load", showTarget);
  });
  addEventListener("hashchange", showTarget);
  // A second click on a link changes no hash.
  docsbuild.on("click", "a[href*='#']:not([role='option'])", (link) => {
    if (link instanceof HTMLAnchorElement && link.href === location.href) showTarget();
  });
})();
