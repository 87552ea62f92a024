// Marks the query's words on the page that a search result leads to, and brings the best match into view.

/* exported searchLanding */
const searchLanding = (() => {
  /** Sphinx's name for it. */
  const PARAMETER = "highlight";
  const HEADINGS = "h1, h2, h3, h4, h5, h6";
  const BLOCKS = `${HEADINGS}, p, li, dt, dd, th, td, pre, div, summary, label, figcaption`;
  const NEARBY_CHARACTERS = 150;
  const MAX_MARKS = 300;

  /**
   * The text from `start` to the next heading, or to the end of the entry that `start` names.
   * @param {Element} article
   * @param {Element | null} start Null for the top of the page.
   * @returns {{text: string, pieces: {node: Text, offset: number}[]}}
   */
  function passageAt(article, start) {
    const heading = start ? start.closest(HEADINGS) : article.querySelector(HEADINGS);
    const term = start?.closest("dt");
    const entryEnd = term && followingDescription(term);
    const walker = document.createTreeWalker(article, NodeFilter.SHOW_TEXT);
    walker.currentNode = term ?? start ?? article;
    const pieces = [];
    let text = "";
    /** @type {Element | null} */
    let lastBlock = null;
    while (walker.nextNode()) {
      const node = /** @type {Text} */ (walker.currentNode);
      const parent = /** @type {Element} */ (node.parentElement);
      const inHeading = parent.closest(HEADINGS);
      if (!term && inHeading && inHeading !== heading) break;
      if (entryEnd && entryEnd.compareDocumentPosition(node) === Node.DOCUMENT_POSITION_FOLLOWING) break;
      if (parent.closest("script, style, svg, math, button, textarea")) continue;
      const block = parent.closest(BLOCKS);
      if (block !== lastBlock) text += " ";
      lastBlock = block;
      pieces.push({ node, offset: text.length });
      text += node.data;
    }
    return { text, pieces };
  }

  /** @param {Element} term */
  function followingDescription(term) {
    let next = term.nextElementSibling;
    while (next && !next.matches("dd")) next = next.nextElementSibling;
    return next;
  }

  /**
   * A match may span several nodes, as in highlighted code. The nodes keep the text before it.
   * @param {{node: Text, offset: number}[]} pieces
   * @param {Match} match
   * @returns {HTMLElement[]}
   */
  function mark(pieces, { start, end }) {
    const touched = pieces.filter(({ node, offset }) => offset < end && offset + node.length > start);
    return touched.map(({ node, offset }) => {
      const range = new Range();
      range.setStart(node, Math.max(0, start - offset));
      range.setEnd(node, Math.min(node.length, end - offset));
      const made = docsbuild.element("mark", { class: "found" });
      range.surroundContents(made);
      return made;
    });
  }

  function clear() {
    for (const made of document.querySelectorAll("mark.found")) {
      const parent = made.parentNode;
      made.replaceWith(...made.childNodes);
      parent?.normalize();
    }
  }

  /** @param {string} query */
  function show(query) {
    const article = document.querySelector("article");
    if (!article) return;
    clear();
    const start = docsbuild.targetOf(location.hash);
    const { text, pieces } = passageAt(article, start);
    const found = searchWords.matches(text, query);
    const best = searchWords.densest(found, NEARBY_CHARACTERS);
    /** @type {HTMLElement | undefined} */
    let bestMark;
    // From the end, so that the offsets of the earlier ones stay true.
    for (const match of found.filter((it, at) => at < MAX_MARKS || it === best).reverse()) {
      const marks = mark(pieces, match);
      if (match === best) bestMark = marks[0];
    }
    if (!bestMark) return;
    docsbuild.reveal(bestMark);
    if (start) start.scrollIntoView();
    else scrollTo(0, 0);
    const isFarDown = bestMark.getBoundingClientRect().bottom > innerHeight * 0.85;
    bestMark.scrollIntoView({ block: isFarDown ? "center" : "nearest", inline: "nearest" });
  }

  /**
   * Makes a link that is about to be followed mark `query` where it leads.
   * @param {HTMLAnchorElement} link
   * @param {string} query
   * @param {MouseEvent} click
   */
  function follow(link, query, click) {
    const isInThisTab = click.button === 0 && !click.ctrlKey && !click.metaKey && !click.shiftKey;
    if (isInThisTab && link.pathname === location.pathname) {
      click.preventDefault();
      // Unlike a change of `location`, this neither scrolls later nor loads the page again.
      history.pushState(null, "", link.href);
      (docsbuild.targetOf(link.hash) ?? document.body).scrollIntoView();
      show(query);
    } else {
      link.search = new URLSearchParams({ [PARAMETER]: query }).toString();
    }
  }

  // After the browser's own scrolling to the anchor, and once images have their size.
  addEventListener("load", () => {
    const address = new URL(location.href);
    const query = address.searchParams.get(PARAMETER);
    if (!query) return;
    // The address that the reader may pass on is the plain one.
    address.searchParams.delete(PARAMETER);
    history.replaceState(history.state, "", address);
    setTimeout(show, 0, query);
  });
  document.addEventListener("keydown", (event) => event.key === "Escape" && clear());

  return { follow };
})();
