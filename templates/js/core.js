// What the theme's scripts share. They are classic scripts, since modules do not load from file://.
// This one runs before the first paint, so that the chosen colour scheme never flashes.

/* exported docsbuild */
const docsbuild = (() => {
  const html = document.documentElement;
  const root = new URL(html.dataset.root || ".", location.href);
  const arrival = /** @type {PerformanceNavigationTiming | undefined} */ (performance.getEntriesByType("navigation")[0]);
  /** Whether the reader came by Back, Forward or Reload. */
  const isReturn = arrival?.type === "back_forward" || arrival?.type === "reload";
  /** @type {Map<string, Promise<any>>} */
  const files = new Map();
  /** @type {Map<string, (data: unknown) => void>} */
  const waiting = new Map();

  /**
   * Reads what was kept under `key`, or keeps `value`. Browsers may deny storage altogether.
   * @param {"localStorage" | "sessionStorage"} store
   * @param {string} key
   * @param {string} [value]
   * @returns {string | null}
   */
  function stored(store, key, value) {
    try {
      if (value !== undefined) window[store].setItem(`docsbuild:${key}`, value);
      return window[store].getItem(`docsbuild:${key}`);
    } catch {
      return null;
    }
  }

  /**
   * The data in one of the site's generated scripts, fetched once.
   * @param {string} name
   * @returns {Promise<any>}
   */
  function load(name) {
    const file = files.get(name) ?? new Promise((resolve, reject) => {
      const script = element("script", { src: new URL(`_docsbuild/${name}`, root).href });
      waiting.set(name, resolve);
      script.onload = () => script.remove();
      script.onerror = () => {
        files.delete(name);
        reject(new Error(`cannot load ${name}`));
      };
      document.head.append(script);
    });
    files.set(name, file);
    return file;
  }

  /**
   * Strings among the children become text, never markup.
   * @param {string} tag
   * @param {Record<string, string>} attributes
   * @param {(Node | string)[]} children
   * @returns {HTMLElement}
   */
  function element(tag, attributes, ...children) {
    const made = document.createElement(tag);
    for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
    made.append(...children);
    return made;
  }

  /**
   * Calls `enhance` when the page has loaded, and again whenever the preview has updated it.
   * @param {() => void} enhance
   */
  function onContent(enhance) {
    document.addEventListener("DOMContentLoaded", enhance);
    document.addEventListener("docsbuild:update", enhance);
  }

  /**
   * Listens at the document, so that elements added later are heard too.
   * @param {string} type
   * @param {string} selector
   * @param {(target: HTMLElement, event: Event) => void} handle
   */
  function on(type, selector, handle) {
    document.addEventListener(type, (event) => {
      const target = event.target instanceof Element ? event.target.closest(selector) : null;
      if (target instanceof HTMLElement) handle(target, event);
    }, true);
  }

  /**
   * What a generated script calls with its data.
   * @param {string} name
   * @param {unknown} data
   */
  function loaded(name, data) {
    waiting.get(name)?.(data);
  }

  /** @type {string | null} */
  let revision = null;

  function fillRevision() {
    const place = document.querySelector("footer .revision");
    if (place) Object.assign(place, { textContent: revision ? `Revision ${revision}` : "", hidden: !revision });
  }

  /**
   * Kept out of the pages, which would otherwise all change with every commit.
   * @param {string | null} name
   */
  function showRevision(name) {
    revision = name;
    fillRevision();
  }

  /**
   * @param {string} hash Of a URL, with its `#`.
   * @returns {HTMLElement | null}
   */
  function targetOf(hash) {
    const id = hash.slice(1);
    try {
      return document.getElementById(id) ?? document.getElementById(decodeURIComponent(id));
    } catch {
      return null;
    }
  }

  /**
   * Chooses the tabs and opens the dropdowns that hide `target`.
   * @param {Element} target
   */
  function reveal(target) {
    for (let /** @type {Element | null} */ box = target; box; box = box.parentElement) {
      if (box instanceof HTMLDetailsElement) box.open = true;
      // A tab is a radio button, its label and its panel.
      const label = box.matches(".tab") ? box.previousElementSibling : box;
      if (label instanceof HTMLLabelElement && label.matches(".tabs > *") && label.control instanceof HTMLInputElement) {
        label.control.checked = true;
      }
    }
  }

  onContent(fillRevision);
  html.classList.add("scripted");
  html.dataset.scheme = stored("localStorage", "scheme") ?? "";
  on("click", ".scheme", () => {
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    const chosen = (html.dataset.scheme || system) === "dark" ? "light" : "dark";
    // Choosing the system's scheme means following the system again.
    html.dataset.scheme = chosen === system ? "" : chosen;
    stored("localStorage", "scheme", html.dataset.scheme);
  });
  document.addEventListener("docsbuild:update", () => files.clear());

  return { root, isReturn, stored, load, loaded, element, onContent, on, showRevision, targetOf, reveal };
})();
