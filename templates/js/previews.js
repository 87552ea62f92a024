// Shows a symbol's declaration and brief while a link to it is hovered or focused.

(() => {
  /** @typedef {[declaration: string, name: string, brief: string, isDeprecated: boolean]} Preview */

  const LINKS = "article a[href]:not(.headerlink, .card-link, .source)";
  const SHOW_AFTER_MS = 350;
  /** Long enough for the pointer to move from the link onto the preview. */
  const HIDE_AFTER_MS = 200;
  const GAP = 8;
  const { element } = docsbuild;

  const box = element("div", { id: "docsbuild-preview", class: "preview", role: "tooltip" });
  /** @type {HTMLElement | null} The link that the preview is, or is about to be, shown for. */
  let current = null;
  let timer = 0;

  /**
   * @param {HTMLAnchorElement} link
   * @returns {Promise<Preview | undefined>}
   */
  async function previewOf(link) {
    if (!link.href.startsWith(docsbuild.root.href)) return undefined;
    const wanted = decodeURIComponent(link.pathname.slice(docsbuild.root.pathname.length)).replace(/\.html$/, "");
    /** @type {string[]} */
    const pages = await docsbuild.load("previews.js");
    const page = pages.find((name) => decodeURIComponent(name) === wanted);
    if (page === undefined) return undefined;
    /** @type {Record<string, Preview>} */
    const previews = await docsbuild.load(`previews/${page}.js`);
    const anchor = decodeURIComponent(link.hash.slice(1));
    return Object.hasOwn(previews, anchor) ? previews[anchor] : undefined;
  }

  /** @param {Preview} preview */
  function fill([declaration, name, brief, isDeprecated]) {
    const words = declaration.split(/(\w+)/);
    const declared = words.indexOf(name);
    const code = words.map((word, at) => (at === declared ? element("strong", {}, word) : word));
    box.replaceChildren(element("code", {}, ...code));
    const badge = isDeprecated ? [element("span", { class: "deprecated-badge" }, "Deprecated"), " "] : [];
    if (brief || isDeprecated) box.append(element("p", {}, ...badge, brief));
  }

  /**
   * Below the link, or above it if there is room only there.
   * @param {HTMLElement} link
   */
  function place(link) {
    const anchor = link.getBoundingClientRect();
    Object.assign(box.style, { left: "0", top: "0" });
    const { width, height } = box.getBoundingClientRect();
    const isAbove = anchor.bottom + GAP + height > innerHeight && anchor.top > innerHeight - anchor.bottom;
    const left = Math.max(GAP, Math.min(anchor.left, document.documentElement.clientWidth - width - GAP));
    const top = isAbove ? anchor.top - GAP - height : anchor.bottom + GAP;
    Object.assign(box.style, { left: `${left + scrollX}px`, top: `${top + scrollY}px` });
  }

  /** @param {HTMLAnchorElement} link */
  async function show(link) {
    // A link works without its preview, so a failure to load one is not worth telling.
    const preview = await previewOf(link).catch(() => undefined);
    if (!preview || link !== current) return;
    // A signature's link to its own entry, such as a template parameter, has nothing to add.
    if (link.closest("dt")?.contains(docsbuild.targetOf(link.hash)) && link.pathname === location.pathname) return;
    fill(preview);
    link.closest("article")?.after(box);
    link.setAttribute("aria-describedby", box.id);
    place(link);
  }

  function hide() {
    clearTimeout(timer);
    current?.removeAttribute("aria-describedby");
    current = null;
    box.remove();
  }

  /**
   * @param {HTMLElement} link
   * @param {number} delay
   */
  function showAfter(link, delay) {
    if (link === current && box.isConnected) return clearTimeout(timer);
    hide();
    if (!(link instanceof HTMLAnchorElement)) return;
    current = link;
    timer = setTimeout(show, delay, link);
  }

  docsbuild.on("pointerover", LINKS, (link, event) => {
    if (event instanceof PointerEvent && event.pointerType !== "touch") showAfter(link, SHOW_AFTER_MS);
  });
  docsbuild.on("pointerover", ".preview", () => clearTimeout(timer));
  docsbuild.on("pointerout", `${LINKS}, .preview`, () => {
    clearTimeout(timer);
    timer = setTimeout(hide, HIDE_AFTER_MS);
  });
  docsbuild.on("focusin", LINKS, (link) => link.matches(":focus-visible") && showAfter(link, 0));
  docsbuild.on("focusout", LINKS, hide);
  docsbuild.on("click", LINKS, hide);
  document.addEventListener("keydown", (event) => event.key === "Escape" && hide());
})();
