// For the preview: the panel with the findings, an error, or the news that the server is gone.

/** @typedef {{severity: string, code: string, file: string, line: number, message: string, help: string}} Finding */
/**
 * @typedef {object} PanelContent
 * @property {Finding[]} findings The first few; those of the open page lead.
 * @property {number} finding_count
 * @property {number} page_finding_count
 * @property {string | null} error
 */

/* exported livePanel */
const livePanel = (() => {
  const CHOICE_KEY = "docsbuild:findings";

  /**
   * @param {string} tag
   * @param {string} className
   * @param {(Node | string)[]} children
   */
  function element(tag, className, ...children) {
    const made = Object.assign(document.createElement(tag), { className });
    made.append(...children);
    return made;
  }

  const summary = element("summary", "");
  const list = Object.assign(element("ul", ""), { tabIndex: 0 });
  const panel = Object.assign(document.createElement("details"), { id: "docsbuild-findings", hidden: true });
  panel.append(summary, list);

  // The page ends with as much room as the panel takes, so that Next can be scrolled clear of it.
  const room = new CSSStyleSheet();
  document.adoptedStyleSheets.push(room);
  new ResizeObserver(() => room.replaceSync(`:root { --docsbuild-findings-height: ${panel.offsetHeight}px }`)).observe(panel);

  /** @type {string | null} Whether the reader last left the panel "open" or "closed", on any page. */
  let choice = null;
  try {
    choice = sessionStorage.getItem(CHOICE_KEY);
  } catch {
    // Browsers may deny storage, and then the choice holds for this page only.
  }
  summary.addEventListener("click", () => {
    choice = panel.open ? "closed" : "open";
    try {
      sessionStorage.setItem(CHOICE_KEY, choice);
    } catch {
      // As above.
    }
  });

  /** @param {Finding} finding */
  function itemFor({ severity, code, file, line, message, help }) {
    const [kind, place] = [element("strong", severity, `${severity}[${code}]`), element("code", "", `${file}:${line}`)];
    return element("li", "", kind, ` ${message} `, place, element("small", "", ` help: ${help}`));
  }

  let lastContent = "";

  /**
   * @param {string} title Empty to hide the panel.
   * @param {HTMLElement[]} items
   * @param {boolean} isOpen
   */
  function fill(title, items, isOpen) {
    if (panel.parentNode !== document.body) document.body.append(panel);
    const content = [title, ...items.map((item) => item.textContent)].join("\n");
    if (content === lastContent) return;
    lastContent = content;
    const top = list.scrollTop;
    summary.textContent = title;
    list.replaceChildren(...items);
    Object.assign(panel, { hidden: title === "", open: isOpen });
    list.scrollTop = top;
  }

  /** @param {PanelContent} content */
  function show({ findings, finding_count: count, page_finding_count: onPage, error }) {
    if (error) {
      return fill("The site could not be updated; this is the last good one", [element("li", "", element("pre", "error", error))], true);
    }
    if (count === 0) return fill("", [], false);
    const items = findings.map(itemFor);
    if (count > items.length) items.push(element("li", "", `and ${count - items.length} more, which the terminal lists`));
    const title = `${count} finding${count === 1 ? "" : "s"}, ${onPage || "none"} on this page`;
    fill(title, items, choice ? choice === "open" : onPage > 0);
  }

  function showServerGone() {
    const help = element("li", "", "Run docsbuild serve again, and this tab catches up by itself.");
    fill("The server has stopped; saves no longer show here", [help], false);
  }

  return { show, showServerGone };
})();
