// Added by `docsbuild serve`: updates the page in place on every save, and shows the findings.
// It stands alone, since the page may be an error page or come from a project's own template.

(() => {
  /** @typedef {{severity: string, code: string, file: string, line: number, message: string, help: string}} Finding */
  /** @typedef {{revision: number, files_revision: number, findings: Finding[] | null, finding_count: number, error: string | null}} News */

  const RETRY_MS = 500;
  /** What the reader or the theme's scripts own, and an update leaves alone. */
  const KEPT_ELEMENTS = "#docsbuild-findings, form.search";
  const KEPT_ATTRIBUTES = ["open", "data-scheme"];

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

  const panel = Object.assign(document.createElement("details"), { id: "docsbuild-findings", open: true, hidden: true });
  document.body.append(panel);

  /**
   * @param {Element} current
   * @param {Element} wanted
   */
  function patchAttributes(current, wanted) {
    for (const name of new Set([...current.getAttributeNames(), ...wanted.getAttributeNames()])) {
      const value = wanted.getAttribute(name);
      if (KEPT_ATTRIBUTES.includes(name) || value === current.getAttribute(name)) continue;
      if (value === null) current.removeAttribute(name);
      else current.setAttribute(name, value);
    }
  }

  /**
   * Equal but for what the reader has opened and the theme has added.
   * @param {ChildNode} one
   * @param {ChildNode} other
   */
  function isAlike(one, other) {
    const markup = (/** @type {Element} */ node) => node.outerHTML.replace(/ (open=""|tabindex="0"|class="phrase")/g, "");
    const isInArticle = one instanceof Element && other instanceof Element && one.closest("article");
    return one.isEqualNode(other) || (isInArticle && markup(one) === markup(other));
  }

  /**
   * Makes `current` like `wanted` by changing only what differs, so that scrolling, focus and
   * open sections survive.
   * @param {ChildNode} current
   * @param {ChildNode} wanted
   */
  function patch(current, wanted) {
    if (current instanceof Element && current.matches(KEPT_ELEMENTS)) return;
    if (current.nodeName !== wanted.nodeName || !(current instanceof Element && wanted instanceof Element)) {
      if (!current.isEqualNode(wanted)) current.replaceWith(wanted);
      return;
    }
    // A branch of the sidebar that a script filled in is unknown to the server.
    if (wanted.matches("details.unloaded") && current.matches("[open]")) return;
    patchAttributes(current, wanted);
    const [olds, news] = [[...current.childNodes].filter((node) => node !== panel), [...wanted.childNodes]];
    // With the common end set aside, an insertion does not shift all that follows it.
    /** @type {ChildNode | null} */
    let end = panel.parentNode === current ? panel : null;
    while (olds.length > 0 && news.length > 0 && isAlike(olds[olds.length - 1], news[news.length - 1])) {
      end = olds.pop() ?? end;
      news.pop();
    }
    news.forEach((node, at) => (at < olds.length ? patch(olds[at], node) : current.insertBefore(node, end)));
    olds.slice(news.length).forEach((node) => node.remove());
  }

  /**
   * Each old sheet stays until the new ones have loaded, so that nothing flashes.
   * @param {Document} wanted
   */
  async function refreshFiles(wanted) {
    const fresh = (/** @type {string} */ url) => Object.assign(new URL(url, location.href), { search: `?${Date.now()}` }).href;
    const selector = 'link[rel="stylesheet"], style';
    const [olds, news] = [[...document.head.querySelectorAll(selector)], [...wanted.head.querySelectorAll(selector)]];
    await Promise.all(news.map((sheet) => new Promise((done) => {
      const href = sheet.getAttribute("href");
      if (href && new URL(href, location.href).origin === location.origin) sheet.setAttribute("href", fresh(href));
      for (const outcome of ["load", "error"]) sheet.addEventListener(outcome, done);
      document.head.append(sheet);
    })));
    olds.forEach((sheet) => sheet.remove());
    for (const image of document.images) {
      if (image.src.startsWith(location.origin)) image.src = fresh(image.src);
    }
  }

  /** The page as the server last sent it; only a difference from that is worth patching. */
  let lastText = "";

  /** @param {boolean} withFiles */
  async function refresh(withFiles) {
    const response = await fetch(location.href);
    const text = await response.text();
    const wanted = new DOMParser().parseFromString(text, "text/html");
    if (response.status >= 500) return showFindings({ findings: [], finding_count: 0, error: wanted.body.textContent });
    // An error page has none of the theme's scripts, so there is nothing to update in place.
    if (!document.head.querySelector("script") && wanted.head.querySelector("script")) return location.reload();
    if (text !== lastText) {
      const [left, top] = [scrollX, scrollY];
      for (const added of document.querySelectorAll("article .copy")) added.remove();
      document.title = wanted.title;
      document.documentElement.style.cssText = wanted.documentElement.style.cssText;
      patch(document.body, wanted.body);
      scrollTo(left, top);
    }
    lastText = text;
    document.dispatchEvent(new Event("docsbuild:update"));
    if (withFiles) await refreshFiles(wanted);
  }

  /** @param {Pick<News, "findings" | "finding_count" | "error">} news */
  function showFindings({ findings, finding_count: count, error }) {
    const items = (findings ?? []).map(({ severity, code, file, line, message, help }) =>
      element("li", "", element("strong", severity, `${severity}[${code}]`), ` ${message} `, element("code", "", `${file}:${line}`), element("small", "", ` help: ${help}`)));
    const title = error ? "The site could not be updated; this is the last good one" : `${count} finding${count === 1 ? "" : "s"}`;
    const list = element("ul", "", ...(error ? [element("li", "", element("pre", "error", error))] : items));
    list.tabIndex = 0;
    panel.hidden = !error && count === 0;
    panel.replaceChildren(...(panel.hidden ? [] : [element("summary", "", title), list]));
  }

  let updates = Promise.resolve();

  /** @param {boolean} isAfterRestart */
  function connect(isAfterRestart) {
    const socket = new WebSocket(`${location.origin.replace("http", "ws")}/_docsbuild/live`);
    /** @type {News | undefined} */
    let last;
    socket.onmessage = ({ data }) => {
      /** @type {News} */
      const news = JSON.parse(data);
      // The first message refreshes too: a save may have come between the page and the socket.
      const withFiles = last ? news.files_revision !== last.files_revision : isAfterRestart;
      if (news.revision !== last?.revision) updates = updates.then(() => refresh(withFiles)).catch(console.error);
      last = news;
      showFindings(news);
    };
    socket.onclose = () => setTimeout(connect, RETRY_MS, true);
  }

  connect(false);
})();
