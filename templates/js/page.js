// The article: copy buttons, synchronised tabs, and the outline that follows the scrolling.

(() => {
  const LONGEST_UNBROKEN = 24;

  function enhanceCode() {
    for (const block of document.querySelectorAll("article .code:not(:has(> .copy))")) {
      block.append(docsbuild.element("button", { class: "copy", "aria-live": "polite" }, "Copy"));
    }
    // A name is never broken across lines, but a long command may be.
    for (const code of document.querySelectorAll("article :not(pre) > code")) {
      const text = code.textContent ?? "";
      if (text.length > LONGEST_UNBROKEN && text.includes(" ")) code.classList.add("phrase");
      // A line may break after anything that can scroll, which would leave a comma to start the next line.
      if (text.length <= LONGEST_UNBROKEN) code.classList.add("unscrolled");
    }
    // What scrolls must be reachable by keyboard.
    const inline = [...document.querySelectorAll("article :not(pre, a) > code, .carousel, article :not(.table) > table, article > table")];
    for (const wide of inline.filter((it) => it.scrollWidth > it.clientWidth)) wide.setAttribute("tabindex", "0");
  }

  /**
   * @param {string} text
   * @returns {Promise<boolean>}
   */
  async function copy(text) {
    try {
      await navigator.clipboard.writeText(text);
      return true;
    } catch {
      // A site on plain HTTP has no `navigator.clipboard`.
      const fill = (/** @type {ClipboardEvent} */ event) => {
        event.clipboardData?.setData("text/plain", text);
        event.preventDefault();
      };
      document.addEventListener("copy", fill);
      const isCopied = document.execCommand("copy");
      document.removeEventListener("copy", fill);
      return isCopied;
    }
  }

  docsbuild.on("click", ".copy", async (button) => {
    const code = /** @type {HTMLElement} */ (button.parentElement?.querySelector("code")?.cloneNode(true));
    for (const promptOrOutput of code.querySelectorAll(".gp, .go")) promptOrOutput.remove();
    button.textContent = (await copy((code.textContent ?? "").trimEnd())) ? "Copied" : "Select it to copy";
    setTimeout(() => (button.textContent = "Copy"), 1500);
  });

  /** @returns {string[]} The keys of the tabs that the reader chose, latest last. */
  function chosenTabs() {
    return JSON.parse(docsbuild.stored("sessionStorage", "tabs") ?? "[]");
  }

  /** @param {string} key */
  function selectTabs(key) {
    for (const tab of document.querySelectorAll(`input[data-sync="${CSS.escape(key)}"]`)) {
      /** @type {HTMLInputElement} */ (tab).checked = true;
    }
  }

  docsbuild.on("change", "input[data-sync]", (tab) => {
    const key = tab.dataset.sync ?? "";
    const top = tab.getBoundingClientRect().top;
    selectTabs(key);
    // Tabs further up may have changed their height.
    scrollBy(0, tab.getBoundingClientRect().top - top);
    docsbuild.stored("sessionStorage", "tabs", JSON.stringify([...chosenTabs().filter((other) => other !== key), key]));
  });

  /** @type {{link: Element, heading: HTMLElement | null}[]} */
  let sections = [];

  function markCurrentSection() {
    const isAtEnd = scrollY > 0 && innerHeight + scrollY >= document.documentElement.scrollHeight - 2;
    const line = isAtEnd ? innerHeight : 120;
    const current = sections.findLast(({ heading }) => heading && heading.getBoundingClientRect().top < line)?.link;
    const previous = document.querySelector(".page-outline [aria-current]");
    if (current === previous) return;
    previous?.removeAttribute("aria-current");
    current?.setAttribute("aria-current", "location");
    centre(current);
  }

  /** @param {Element | null | undefined} link Of the outline. */
  function centre(link) {
    const outline = link?.closest("nav");
    if (outline && link instanceof HTMLElement) outline.scrollTop = link.offsetTop - outline.clientHeight / 2;
  }

  addEventListener("scroll", markCurrentSection, { passive: true });
  docsbuild.on("click", ".page-outline:popover-open a", (link) => link.closest("nav")?.hidePopover());
  docsbuild.on("toggle", ".page-outline:popover-open", (outline) => centre(outline.querySelector("[aria-current]")));
  docsbuild.onContent(() => {
    enhanceCode();
    chosenTabs().forEach(selectTabs);
    sections = [...document.querySelectorAll(".page-outline a")].map((link) => {
      return { link, heading: docsbuild.targetOf(link.getAttribute("href") ?? "") };
    });
    markCurrentSection();
  });
})();
