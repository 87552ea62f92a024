// The search box: answers as the reader types, and works from the keyboard.

(() => {
  const PAGE_SIZE = 6;
  const EXCERPT_LENGTH = 170;
  /** A query waits this long for the next key, so that little is loaded for words that are half typed. */
  const PAUSE_MS = 120;
  /** On a large site, where every query loads new files, it waits this much more. */
  const LONGER_PAUSE_MS = 330;
  const { element } = docsbuild;
  const input = /** @type {HTMLInputElement | null} */ (document.querySelector('.search input[type="search"]'));
  const panel = document.getElementById("search-results");
  if (!input || !panel) return;
  // A heading may have the same id, and links to it must lead there while the results are closed.
  const namesake = document.querySelector("article #search-results");

  const status = element("p", { role: "status" });
  const list = element("div", { id: "search-options", role: "listbox", "aria-label": "Results" });
  const more = element("button", { type: "button" }, "More results");
  /** Counts queries, so that a slow answer never replaces a newer one. */
  let asked = 0;
  /** @type {number[]} */
  let found = [];
  /** The query that `found` answers, with its slips corrected. */
  let understood = "";
  let answered = Promise.resolve();

  /**
   * @param {string} text
   * @param {string} query
   * @returns {(Node | string)[]}
   */
  function marked(text, query) {
    let written = 0;
    const pieces = searchWords.matches(text, query).flatMap(({ start, end }) => {
      const before = text.slice(written, start);
      written = end;
      return [before, element("mark", {}, text.slice(start, end))];
    });
    return [...pieces, text.slice(written)];
  }

  /**
   * @param {string} text
   * @param {string} query
   */
  function excerpt(text, query) {
    const first = searchWords.densest(searchWords.matches(text, query), EXCERPT_LENGTH - 60)?.start ?? 0;
    const wordStart = text.indexOf(" ", first - 50) + 1;
    const start = first <= 50 ? 0 : wordStart > 0 && wordStart <= first ? wordStart : first - 20;
    const end = start + EXCERPT_LENGTH;
    return marked(`${start > 0 ? "…" : ""}${text.slice(start, end)}${end < text.length ? "…" : ""}`, query);
  }

  /**
   * @param {number} from
   * @param {string} query
   */
  async function options(from, query) {
    const passages = await Promise.all(found.slice(from, from + PAGE_SIZE).map(searchIndex.passage));
    return passages.map(({ url, page, title, text }, at) =>
      element("a", { href: url, id: `search-option-${from + at}`, role: "option", tabindex: "-1" },
        element("strong", {}, ...marked(title, query)),
        element("small", {}, page === title ? "" : ` ${page}`),
        element("span", {}, " ", ...excerpt(text, query))));
  }

  /** @param {boolean} isOpen */
  const open = (isOpen) => {
    panel.hidden = !isOpen;
    panel.id = namesake && !isOpen ? "" : "search-results";
    input.setAttribute("aria-expanded", String(isOpen));
  };

  /** @param {Element | null} option */
  const select = (option) => {
    list.querySelector("[aria-selected]")?.removeAttribute("aria-selected");
    option?.setAttribute("aria-selected", "true");
    option?.scrollIntoView({ block: "nearest" });
    input.setAttribute("aria-activedescendant", option?.id ?? "");
  };

  /** @param {number} milliseconds */
  const pause = (milliseconds) => new Promise((resume) => setTimeout(resume, milliseconds));

  const search = async () => {
    const [query, number] = [input.value.trim(), ++asked];
    if (!query) return open(false);
    panel.setAttribute("aria-busy", "true");
    try {
      await pause(PAUSE_MS);
      if (await searchIndex.isLarge()) await pause(LONGER_PAUSE_MS);
      if (number !== asked) return;
      const { passages, correction } = await searchRanking.find(query);
      if (number !== asked) return;
      [found, understood] = [passages, correction || query];
      const first = await options(0, understood);
      if (number !== asked) return;
      list.replaceChildren(...first);
      const count = `${found.length} result${found.length === 1 ? "" : "s"}`;
      if (found.length === 0) status.textContent = `Nothing found for “${query}”`;
      else status.textContent = correction ? `${count} for “${correction}”` : count;
    } catch {
      found = [];
      list.replaceChildren();
      status.textContent = "The search index could not be loaded.";
    }
    panel.replaceChildren(status, list, ...(found.length > PAGE_SIZE ? [more] : []));
    panel.removeAttribute("aria-busy");
    panel.scrollTop = 0;
    // The reader may have left the box while the index was loading.
    open(input.form?.contains(document.activeElement) ?? true);
    select(list.firstElementChild);
  };

  const showMore = async () => {
    const [number, from] = [asked, list.childElementCount];
    const next = await options(from, understood);
    if (number === asked && from === list.childElementCount) list.append(...next);
    if (list.childElementCount >= found.length) more.remove();
  };

  input.setAttribute("role", "combobox");
  input.setAttribute("aria-controls", list.id);
  open(false);
  if (location.hash === "#search-results") namesake?.scrollIntoView();
  input.addEventListener("input", () => (answered = search()));
  input.addEventListener("focus", () => (answered = search()));
  more.addEventListener("click", () => showMore().then(() => input.isConnected && more.isConnected && more.focus()));
  for (const type of /** @type {const} */ (["click", "auxclick"])) {
    list.addEventListener(type, (event) => {
      const link = event.target instanceof Element ? event.target.closest("a") : null;
      if (!link) return;
      if (type === "click" && !event.ctrlKey && !event.metaKey) {
        open(false);
        input.blur();
      }
      searchLanding.follow(link, understood, event);
    });
  }
  // A press must not take the focus from the box before the click lands.
  panel.addEventListener("mousedown", (event) => event.preventDefault());
  input.form?.addEventListener("focusout", (event) => input.form?.contains(/** @type {Node} */ (event.relatedTarget)) || open(false));
  input.form?.addEventListener("submit", async (event) => {
    event.preventDefault();
    await answered;
    /** @type {HTMLElement | null} */ (panel.hidden ? null : list.querySelector("[aria-selected]"))?.click();
  });

  input.addEventListener("keydown", async (event) => {
    if (event.key === "Escape") return input.blur();
    if (event.key !== "ArrowDown" && event.key !== "ArrowUp") return;
    event.preventDefault();
    const selected = list.querySelector("[aria-selected]");
    if (event.key === "ArrowDown" && !selected?.nextElementSibling) await showMore();
    select((event.key === "ArrowDown" ? selected?.nextElementSibling : selected?.previousElementSibling) ?? selected);
  });

  document.addEventListener("keydown", (event) => {
    const isTyping = event.target instanceof Element && event.target.matches('input:not([type="radio"]), textarea, select, [contenteditable]');
    if ((event.key === "/" && !isTyping) || (event.key === "k" && (event.ctrlKey || event.metaKey))) {
      event.preventDefault();
      input.focus();
      input.select();
    }
  });

  // Links to Sphinx's search page carry the query.
  if (location.pathname.endsWith("/search.html")) {
    input.value = new URLSearchParams(location.search).get("q") ?? "";
    if (input.value) input.focus();
  }
})();
