// The switcher and the banner of a site with many versions. All versions share this file, so a page that was
// published long ago runs it too: it must not rely on that page's own scripts.

/* exported versionSwitcher */
const versionSwitcher = (() => {
  /** @typedef {{name: string, state: "stable" | "old" | "unreleased", changes: string | null, pdf: string | null}} Version */

  const top = new URL("..", /** @type {HTMLScriptElement} */ (document.currentScript).src);
  const [folder, ...rest] = location.pathname.slice(top.pathname.length).split("/");
  /** From the version's folder, and still encoded. */
  const path = rest.join("/");
  const SWITCH_KEY = `docsbuild:switch:${top.pathname}`;
  /** @type {Version[]} Newest first. */
  let versions = [];
  /** @type {Record<string, number[]> | null} For each page, the indexes of the versions that have it. */
  let pages = null;
  /** @type {Map<HTMLAnchorElement, Version>} */
  const links = new Map();
  /** @type {Promise<unknown> | null} */
  let loading = null;

  /**
   * Strings among the children become text, never markup.
   * @param {string} tag
   * @param {Record<string, string>} attributes
   * @param {(Node | string)[]} children
   */
  function element(tag, attributes, ...children) {
    const made = document.createElement(tag);
    for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
    made.append(...children);
    return made;
  }

  /** @param {string} text */
  function decoded(text) {
    try {
      return decodeURIComponent(text);
    } catch {
      return text;
    }
  }

  /** @param {Version} version */
  function hasPage(version) {
    const page = decoded(path);
    // A server may give `a.html` for `a`, and `a/index.html` for `a/`.
    const files = [page, `${page}.html`, `${page}index.html`];
    return !pages || files.some((file) => pages?.[file]?.includes?.(versions.indexOf(version)));
  }

  function updateLinks() {
    for (const [link, version] of links) {
      const home = new URL(`${version.state === "stable" ? "stable" : encodeURIComponent(version.name)}/`, top).href;
      link.href = hasPage(version) ? home + path + location.search + location.hash : `${home}index.html`;
      link.classList.toggle("lacks-page", !hasPage(version));
    }
  }

  /** The list is long, so it is loaded only for a reader who means to switch. */
  function loadPages() {
    loading ??= new Promise((resolve) => {
      const script = element("script", { src: new URL("_docsbuild/version-pages.js", top).href });
      script.onload = script.onerror = resolve;
      document.head.append(script);
    });
    return loading;
  }

  /**
   * @param {Version} version
   * @param {(Node | string)[]} content
   */
  function linkTo(version, ...content) {
    const link = /** @type {HTMLAnchorElement} */ (element("a", {}, ...content));
    links.set(link, version);
    link.addEventListener("pointerenter", loadPages);
    link.addEventListener("focus", loadPages);
    link.addEventListener("click", async (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      await loadPages();
      updateLinks();
      const title = document.querySelector("h1")?.innerText.trim() || decoded(path);
      try {
        sessionStorage.setItem(SWITCH_KEY, JSON.stringify({ to: version.name, title, hasPage: hasPage(version) }));
      } catch {
        // The reader gets there all the same, and is only not told what is missing.
      }
      location.assign(link.href);
    });
    return link;
  }

  /** @param {Version} current */
  function addSwitcher(current) {
    const list = element("ul", {});
    for (const version of versions) {
      const link = linkTo(version, version.name);
      if (version.state !== "old") link.append(" ", element("small", {}, version.state));
      if (version === current) link.setAttribute("aria-current", "true");
      list.append(element("li", {}, link));
    }
    const extras = element("ul", {});
    for (const [text, file] of [["API changes", current.changes], ["PDF", current.pdf]]) {
      if (text && file) extras.append(element("li", {}, element("a", { href: new URL(`${folder}/${file}`, top).href }, text)));
    }
    const summary = element("summary", { "aria-label": `Version ${current.name}` }, current.name);
    const switcher = element("details", { class: "version-switcher" }, summary, element("nav", { "aria-label": "Versions" }, list, extras));
    switcher.addEventListener("toggle", () => {
      updateLinks();
      loadPages();
    });
    document.addEventListener("click", (event) => {
      if (!event.composedPath().includes(switcher)) switcher.removeAttribute("open");
    });
    switcher.addEventListener("keydown", (event) => {
      if (event.key !== "Escape") return;
      switcher.removeAttribute("open");
      summary.focus();
    });
    const place = document.querySelector("[data-version-switcher], .topbar .version");
    const brand = document.querySelector(".topbar .brand");
    if (place) place.replaceWith(switcher);
    else if (brand) brand.after(switcher);
    else document.body.prepend(switcher);
  }

  /**
   * @param {string} kind
   * @param {(Node | string)[]} content
   */
  function addBanner(kind, ...content) {
    (document.querySelector("main") ?? document.body).prepend(element("p", { class: kind, role: "note" }, ...content));
  }

  /**
   * Tells a reader who has just switched what this version lacks.
   * @param {Version} current
   */
  function explainArrival(current) {
    /** @type {{to: string, title: string, hasPage: boolean} | null} */
    let departure;
    try {
      departure = JSON.parse(sessionStorage.getItem(SWITCH_KEY) ?? "null");
      sessionStorage.removeItem(SWITCH_KEY);
    } catch {
      return;
    }
    if (departure?.to !== current.name) return;
    const anchor = decoded(location.hash.slice(1));
    if (!departure.hasPage) {
      addBanner("version-notice", `The page “${departure.title}” does not exist in ${current.name}, so this is its first page.`);
    } else if (anchor && !document.getElementById(anchor)) {
      addBanner("version-notice", `The part “#${anchor}” of this page does not exist in ${current.name}.`);
    }
  }

  /** @param {Version[]} all */
  function start(all) {
    versions = all;
    const stable = all.find((version) => version.state === "stable");
    const current = folder === "stable" ? stable : all.find((version) => version.name === decoded(folder));
    if (!current) return;
    addSwitcher(current);
    explainArrival(current);
    if (current !== stable) {
      const what = current.state === "old" ? "an older release" : "which is not a release";
      const onward = stable ? [" ", linkTo(stable, `Go to ${stable.name}, the latest release`), "."] : [];
      addBanner("version-banner", `These are the docs of ${current.name}, ${what}.`, ...onward);
    }
    updateLinks();
    addEventListener("hashchange", updateLinks);
  }

  /** @param {Record<string, number[]>} all */
  function setPages(all) {
    pages = all;
    updateLinks();
  }

  return { start, setPages };
})();
