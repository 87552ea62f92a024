// The sidebar: keeps its place from page to page, and fills in what a large site leaves out.

(() => {
  /** @typedef {[title: string, url: string, caption: string, children: number[]]} Entry */

  const BATCH = 200;
  const PLACE_KEY = `sidebar:${docsbuild.root.pathname}`;
  const SCROLL_KEY = `sidebar-scroll:${location.pathname}`;
  const { element } = docsbuild;

  /** @param {Entry} entry */
  const urlOf = (entry) => new URL(entry[1], docsbuild.root).href;

  /** @param {Element | null | undefined} item A list item, or anything that lies in one. */
  const linkOf = (item) => item?.closest("li")?.querySelector("a")?.href;

  /**
   * @param {Element} inside The list, or the `details` around it.
   * @returns {Promise<Entry[]>} All that belongs in the list.
   */
  async function entriesOf(inside) {
    /** @type {Entry[]} */
    const entries = await docsbuild.load("pages.js");
    const owner = linkOf(inside);
    const parent = owner ? entries.find((entry) => entry[3].length > 0 && urlOf(entry) === owner) : entries[0];
    return parent?.[3].map((index) => entries[index]) ?? [];
  }

  /**
   * @param {Entry} entry
   * @returns {HTMLElement[]}
   */
  function itemsFor(entry) {
    const [title, , caption, children] = entry;
    const item = element("li", {}, element("a", { href: urlOf(entry) }, title));
    if (children.length > 0) {
      item.append(element("details", { class: "unloaded" }, element("summary", { "aria-label": `Pages under ${title}` })));
    }
    return caption ? [element("li", { class: "caption" }, caption), item] : [item];
  }

  /** @param {boolean} isNeeded */
  function moreItem(isNeeded) {
    const index = new URL("genindex.html", docsbuild.root).href;
    return isNeeded ? [element("li", { class: "more" }, element("a", { href: index }, "More…"))] : [];
  }

  /** @param {Element} branch */
  async function fill(branch) {
    if (!branch.classList.contains("unloaded")) return;
    branch.classList.remove("unloaded");
    const entries = await entriesOf(branch);
    branch.append(element("ul", {}, ...entries.slice(0, BATCH).flatMap(itemsFor), ...moreItem(entries.length > BATCH)));
  }

  docsbuild.on("toggle", ".site-nav details[open]", fill);

  docsbuild.on("click", ".site-nav .more", async (more, event) => {
    event.preventDefault();
    const list = /** @type {HTMLElement} */ (more.parentElement);
    const entries = await entriesOf(list);
    const shown = [...list.querySelectorAll(":scope > li:not(.more, .caption)")].map(linkOf);
    const first = entries.findIndex((entry) => urlOf(entry) === shown[0]);
    const isAbove = more === list.firstElementChild;
    const start = isAbove ? Math.max(0, first - BATCH) : first + shown.length;
    const items = entries.slice(start, isAbove ? first : start + BATCH).flatMap(itemsFor);
    more.replaceWith(...moreItem(isAbove && start > 0), ...items, ...moreItem(!isAbove && start + BATCH < entries.length));
    items.at(isAbove ? -1 : 0)?.querySelector("a")?.focus();
  });

  // The clicked link stays under the pointer on the next page, whatever opens above it.
  docsbuild.on("click", ".site-nav li:not(.more) > a", (link) => {
    docsbuild.stored("sessionStorage", `${PLACE_KEY}:top`, String(link.getBoundingClientRect().top));
  });

  /** @returns {Set<string | undefined>} The links of the branches that the reader opened. Others open only for their own pages. */
  function openedBranches() {
    return new Set(JSON.parse(docsbuild.stored("sessionStorage", PLACE_KEY) ?? "[]"));
  }

  docsbuild.on("click", ".site-nav summary", (summary) => {
    const opened = openedBranches();
    // The branch has not changed yet.
    if (summary.parentElement?.hasAttribute("open")) opened.delete(linkOf(summary));
    else opened.add(linkOf(summary));
    docsbuild.stored("sessionStorage", PLACE_KEY, JSON.stringify([...opened]));
  });

  addEventListener("pagehide", () => {
    docsbuild.stored("sessionStorage", SCROLL_KEY, String(document.querySelector(".site-nav")?.scrollTop ?? ""));
  });

  /** @param {Element} sidebar */
  function showCurrent(sidebar) {
    const current = sidebar.querySelector("[aria-current]")?.getBoundingClientRect();
    const clickedAt = Number(docsbuild.stored("sessionStorage", `${PLACE_KEY}:top`));
    if (current && (clickedAt || current.bottom > innerHeight)) sidebar.scrollTop += current.top - (clickedAt || innerHeight / 2);
  }

  docsbuild.on("toggle", ".site-nav:popover-open", (sidebar, event) => event.target === sidebar && showCurrent(sidebar));

  document.addEventListener("DOMContentLoaded", async () => {
    const sidebar = document.querySelector(".site-nav");
    if (!sidebar) return;
    const wasOpen = openedBranches();
    // A live list, so that branches which are filled in on the way are visited too.
    for (const branch of sidebar.getElementsByTagName("details")) {
      if (!wasOpen.has(linkOf(branch))) continue;
      if (branch.classList.contains("unloaded")) await fill(branch);
      branch.open = true;
    }
    const left = docsbuild.isReturn && docsbuild.stored("sessionStorage", SCROLL_KEY);
    if (left) sidebar.scrollTop = Number(left);
    else showCurrent(sidebar);
    docsbuild.stored("sessionStorage", `${PLACE_KEY}:top`, "");
  });
})();
