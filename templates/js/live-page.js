// For the preview: changes the open page into the one that the server sends next.
//
// It keeps a copy of the page as the server sent it, and applies only the difference between two such
// copies. So what the reader and other scripts have done to the rest of the page stays.

/* exported livePage */
const livePage = (() => {
  /** @type {WeakMap<Node, Node>} For each node of a copy, the one on the screen. */
  const onScreen = new WeakMap();

  /**
   * @template {Node} T
   * @param {T} node Of a copy.
   */
  const shown = (node) => /** @type {T} */ (onScreen.get(node));

  /**
   * Calls `visit` with the nodes at the same place in two trees of the same shape.
   * @param {Node} one
   * @param {Node} other
   * @param {(one: Node, other: Node) => void} visit
   */
  function walkBoth(one, other, visit) {
    visit(one, other);
    for (let [a, b] = [one.firstChild, other.firstChild]; a && b; [a, b] = [a.nextSibling, b.nextSibling]) walkBoth(a, b, visit);
  }

  /**
   * So that a style sheet stays loaded when its page moves to another folder.
   * @param {Document} page
   */
  function makeSheetUrlsAbsolute(page) {
    for (const link of page.querySelectorAll('link[rel="stylesheet"][href]')) {
      link.setAttribute("href", URL.parse(link.getAttribute("href") ?? "", location.href)?.href ?? "");
    }
  }

  // This script runs at the end of the body, before the deferred ones have changed anything.
  let sent = /** @type {Document} */ (document.cloneNode(true));
  walkBoth(sent.documentElement, document.documentElement, (copy, node) => onScreen.set(copy, node));
  for (const setByTheme of ["class", "data-scheme"]) sent.documentElement.removeAttribute(setByTheme);
  makeSheetUrlsAbsolute(sent);

  /**
   * Firefox holds back a page's other requests while a style sheet that applies is loading, and its host may hang.
   * @param {HTMLLinkElement} link Not yet in the page.
   * @returns {Promise<void>} Fulfilled when it has loaded or failed.
   */
  function applyOnceLoaded(link) {
    const media = link.getAttribute("media");
    link.media = "not all";
    return new Promise((done) => {
      const apply = () => {
        if (media === null) link.removeAttribute("media");
        else link.media = media;
        done();
      };
      for (const type of ["load", "error"]) link.addEventListener(type, apply, { once: true });
    });
  }

  /** @param {Node} node Of a copy. */
  function create(node) {
    const made = document.importNode(node, true);
    walkBoth(node, made, (copy, part) => onScreen.set(copy, part));
    if (made instanceof HTMLLinkElement && made.rel === "stylesheet") applyOnceLoaded(made);
    return made;
  }

  /**
   * @param {Element} old
   * @param {Element} now
   */
  function patchAttributes(old, now) {
    const element = shown(old);
    for (const name of new Set([...old.getAttributeNames(), ...now.getAttributeNames()])) {
      const [before, after] = [old.getAttribute(name), now.getAttributeNode(name)];
      if (before === (after?.value ?? null)) continue;
      if (name === "class" && element.getAttribute(name) !== before) {
        element.classList.remove(...old.classList);
        element.classList.add(...now.classList);
      } else if (after) {
        // Unlike `setAttribute`, this takes any name that HTML allows, and keeps its namespace.
        element.setAttributeNode(document.importNode(after));
      } else {
        element.removeAttribute(name);
      }
    }
  }

  /**
   * Adds, removes and moves children, and leaves those that are in order where they are.
   * @param {Element} old
   * @param {Element} now
   * @param {Map<Node, Node>} pairs Of their children, which have been patched.
   */
  function arrangeChildren(old, now, pairs) {
    const [parent, olds, kept] = [shown(old), [...old.childNodes], new Set(pairs.values())];
    // A script may have split the text, as search does to mark a match.
    const isIntact = olds.every((it) => shown(it).parentNode === parent && shown(it).nodeValue === it.nodeValue);
    if (!isIntact) parent.replaceChildren();
    for (const child of olds) {
      if (!kept.has(child)) shown(child).remove();
    }
    /** @type {Map<Node | undefined, number>} */
    const oldPositions = new Map(olds.map((child, at) => [child, at]));
    let lastInPlace = -1;
    /** @type {Node | null} */
    let previous = null;
    for (const child of now.childNodes) {
      const node = pairs.has(child) ? shown(child) : create(child);
      const oldAt = oldPositions.get(pairs.get(child)) ?? -1;
      if (isIntact && oldAt > lastInPlace) lastInPlace = oldAt;
      else parent.insertBefore(node, previous ? previous.nextSibling : parent.firstChild);
      previous = node;
    }
  }

  /**
   * @param {Element} old
   * @param {Element} now
   */
  function patch(old, now) {
    if (old.isEqualNode(now)) return walkBoth(old, now, (before, after) => onScreen.set(after, shown(before)));
    onScreen.set(now, shown(old));
    patchAttributes(old, now);
    const pairs = livePairs.pairChildren(old, now);
    for (const [child, before] of pairs) {
      // The theme gives code a class by its text, so changed code is made anew.
      if (child.matches("code") && !child.isEqualNode(before)) pairs.delete(child);
      else patch(before, child);
    }
    const [olds, news] = [[...old.childNodes], [...now.childNodes]];
    const isInPlace = (/** @type {Node} */ child, /** @type {number} */ at) => {
      return child instanceof Element ? pairs.get(child) === olds[at] : child.isEqualNode(olds[at]);
    };
    if (olds.length === news.length && news.every(isInPlace)) news.forEach((child, at) => onScreen.set(child, shown(olds[at])));
    else arrangeChildren(old, now, pairs);
  }

  /** @param {string} html */
  function parse(html) {
    const page = new DOMParser().parseFromString(html, "text/html");
    // Where scripts run, its content is text.
    for (const unused of page.querySelectorAll("noscript")) unused.textContent = unused.innerHTML;
    makeSheetUrlsAbsolute(page);
    return page;
  }

  /** @param {Document} page */
  function show(page) {
    patch(sent.documentElement, page.documentElement);
    sent = page;
  }

  /**
   * Takes out of the first copy what scripts had added before it was made, so that updates leave that alone.
   * @param {Element} copy
   * @param {Element} original The same as the server has it.
   */
  function forgetAdded(copy, original) {
    if (copy.isEqualNode(original)) return;
    const pairs = livePairs.pairChildren(copy, original);
    const kept = new Set(pairs.values());
    for (const [child, copied] of pairs) forgetAdded(copied, child);
    if (pairs.size < original.childElementCount) return;
    for (const child of [...copy.children]) {
      if (!kept.has(child)) child.remove();
    }
  }

  /** @type {Element[]} Style sheets that stay until their successors have loaded, so that nothing flashes. */
  const retired = [];
  let fileLoads = 0;

  /** Loads the site's own style sheets and images again. Nothing waits for them, since one may import from a host that hangs. */
  function reloadFiles() {
    const number = ++fileLoads;
    const freshUrl = (/** @type {string | null} */ written) => {
      const url = URL.parse(written ?? "", location.href);
      if (url?.origin !== location.origin) return null;
      url.search = `?${Date.now()}`;
      return url.href;
    };
    const loads = [];
    for (const link of sent.querySelectorAll('link[rel="stylesheet"]')) {
      const href = freshUrl(link.getAttribute("href"));
      if (!href) continue;
      const successor = Object.assign(/** @type {HTMLLinkElement} */ (document.importNode(link)), { href });
      loads.push(applyOnceLoaded(successor));
      shown(link).after(successor);
      retired.push(shown(link));
      onScreen.set(link, successor);
    }
    Promise.all(loads).then(() => {
      if (number === fileLoads) retired.splice(0).forEach((link) => link.remove());
    });
    for (const image of sent.querySelectorAll("img[src]")) {
      const src = freshUrl(image.getAttribute("src"));
      if (src) shown(image).setAttribute("src", src);
    }
  }

  return { sent: () => sent, shown, parse, show, forgetAdded, reloadFiles };
})();
