// Added by `docsbuild serve`, after the other live-*.js: hears of every save, and updates the page in place.
// They need none of the theme's scripts, since the page may be an error page or come from a project's own template.

(() => {
  /** @typedef {PanelContent & {revision: number, files_revision: number}} Status */

  const RETRY_MS = 500;
  /** The server asks git for the revision, which is slow in a large repository. */
  const REVISION_AFTER_MS = 1000;
  const OWN_SCRIPT = 'script[src="/_docsbuild/live.js"]';
  const REVISION_SCRIPT = 'script[src$="_docsbuild/revision.js"]';
  /** The search script finds these once, when the page loads. */
  const SEARCH_PARTS = ".search input, .search #search-results";

  /**
   * What the server noted on a page as it sent it.
   * @param {Document} page
   * @param {"digest" | "scripts-digest" | "files-revision"} name
   */
  const stampOf = (page, name) => page.querySelector(OWN_SCRIPT)?.getAttribute(`data-${name}`);

  /**
   * @param {Document} page
   * @returns {{url: string, text: string}[]}
   */
  function scriptsOf(page) {
    return [...page.querySelectorAll(`script:not(${OWN_SCRIPT}, ${REVISION_SCRIPT})`)].map((script) => {
      const src = script.getAttribute("src");
      return { url: src ? URL.parse(src, location.href)?.href ?? src : "", text: script.textContent ?? "" };
    });
  }

  /** The scripts that have run on this page. */
  let scripts = scriptsOf(livePage.sent());
  const loadedScriptsDigest = stampOf(livePage.sent(), "scripts-digest");
  /** The last change of a file other than a page that this tab shows. */
  let filesRevision = Number(stampOf(livePage.sent(), "files-revision"));

  let revisionTimer = 0;

  function reloadRevision() {
    const src = livePage.sent().querySelector(REVISION_SCRIPT)?.getAttribute("src");
    if (!src) return;
    const script = Object.assign(document.createElement("script"), { src });
    script.onload = script.onerror = () => script.remove();
    document.head.append(script);
  }

  /**
   * @param {Document} page
   * @returns {boolean} Whether its scripts must run again, which takes a reload.
   */
  function showPage(page) {
    const searchParts = () => [...livePage.sent().querySelectorAll(SEARCH_PARTS)].map(livePage.shown);
    const before = searchParts();
    livePlace.keepWhileShowing(page);
    return searchParts().some((part) => !before.includes(part)) || JSON.stringify(scriptsOf(page)) !== JSON.stringify(scripts);
  }

  /** @type {WebSocket} */
  let socket;
  /** @type {Status | undefined} The last that came over `socket`. */
  let status;
  /** @type {string | null} Why this page cannot be rendered, although the site could be read. */
  let pageError = null;
  let isFirstRefresh = true;

  function showStatus() {
    if (status) livePanel.show({ ...status, error: status.error ?? pageError });
  }

  /** @param {boolean} withFiles Whether something other than a page has changed. */
  async function refresh(withFiles) {
    // The header asks to be sent on to the new address of a page that has moved.
    const response = await fetch(location.href, { headers: { "docsbuild-follow": "moves" } });
    if (response.redirected) {
      history.replaceState(history.state, "", response.url + location.hash);
      if (socket.readyState === WebSocket.OPEN) socket.send(location.pathname);
    }
    const page = livePage.parse(await response.text());
    pageError = response.status >= 500 ? page.body.textContent : null;
    if (pageError) return;
    if (stampOf(page, "scripts-digest") !== loadedScriptsDigest) return location.reload();
    if (stampOf(page, "digest") !== stampOf(livePage.sent(), "digest")) {
      if (showPage(page)) return location.reload();
    } else if (isFirstRefresh) {
      livePage.forgetAdded(livePage.sent().documentElement, page.documentElement);
      scripts = scriptsOf(page);
    } else {
      // The search index may have changed all the same.
      livePlace.keepWhileShowing(page);
    }
    if (withFiles) livePage.reloadFiles();
    if (!isFirstRefresh) {
      clearTimeout(revisionTimer);
      revisionTimer = setTimeout(reloadRevision, REVISION_AFTER_MS);
    }
    isFirstRefresh = false;
  }

  let refreshes = Promise.resolve();

  /** @param {boolean} isRetry */
  function connect(isRetry) {
    socket = new WebSocket(`${location.origin.replace("http", "ws")}/_docsbuild/live?${location.pathname}`);
    socket.onmessage = ({ data }) => {
      const last = status;
      /** @type {Status} */
      const now = JSON.parse(data);
      status = now;
      // The first message refreshes too: a save may have come between the page and the socket.
      if (now.revision !== last?.revision) {
        // A server that was started again counts from the beginning.
        const withFiles = now.files_revision !== filesRevision || (isRetry && !last);
        filesRevision = now.files_revision;
        refreshes = refreshes.then(() => refresh(withFiles)).catch(console.error).then(showStatus);
      }
      showStatus();
    };
    socket.onclose = () => {
      // Leaving the page closes the socket too, so only a failed retry tells that the server is gone.
      if (isRetry && !status) livePanel.showServerGone();
      status = undefined;
      setTimeout(connect, RETRY_MS, true);
    };
  }

  document.addEventListener("DOMContentLoaded", () => connect(false));
})();
