// For the preview: tells which element of a page became which after a save, by content and not by position.

/* exported livePairs */
const livePairs = (() => {
  /** The share of their words that two elements must have in common to be one that was edited. */
  const MIN_LIKENESS = 0.5;
  /** Beyond this many comparisons the page was rewritten rather than edited. */
  const MAX_COMPARISONS = 40000;

  /** @param {Element} element */
  const kindOf = (element) => `${element.nodeName}.${element.classList[0] ?? ""}`;

  /**
   * What a reader would call the element, or else its id.
   * @param {Element} element
   */
  function nameOf(element) {
    if (element.matches("details")) return element.querySelector("summary")?.textContent ?? "";
    if (element.matches(".tabs > .tab")) return element.previousElementSibling?.textContent ?? "";
    if (element.matches(".tabs")) return [...element.querySelectorAll(":scope > label")].map((it) => it.textContent).join("\n");
    return element.id;
  }

  /** @param {Element} element */
  const contentOf = (element) => `${kindOf(element)}\n${nameOf(element)}\n${element.textContent || element.outerHTML}`;

  /**
   * @param {string[]} keys
   * @returns {Map<string, number[]>} Where each key stands.
   */
  function positionsOf(keys) {
    const positions = new Map();
    for (const [at, key] of keys.entries()) {
      if (!positions.has(key)) positions.set(key, []);
      positions.get(key).push(at);
    }
    return positions;
  }

  /**
   * An element that occurs once finds its equal anywhere. One that is repeated goes by its neighbours.
   * @param {string[]} olds
   * @param {string[]} news
   * @returns {Map<number, number>} The old position for each new one.
   */
  function pairEqual(olds, news) {
    const [oldPositions, newPositions] = [positionsOf(olds), positionsOf(news)];
    const pairs = new Map();
    const taken = new Set();
    const join = (/** @type {number} */ at, /** @type {number | undefined} */ oldAt) => {
      if (oldAt === undefined || pairs.has(at) || taken.has(oldAt) || olds[oldAt] !== news[at]) return;
      pairs.set(at, oldAt);
      taken.add(oldAt);
    };
    for (const [key, positions] of newPositions) {
      const before = oldPositions.get(key);
      if (positions.length === 1 && before?.length === 1) join(positions[0], before[0]);
    }
    for (let at = 1; at < news.length; at++) {
      if (pairs.has(at - 1)) join(at, pairs.get(at - 1) + 1);
    }
    for (let at = news.length - 2; at >= 0; at--) {
      if (pairs.has(at + 1)) join(at, pairs.get(at + 1) - 1);
    }
    for (const [key, positions] of newPositions) {
      const free = (oldPositions.get(key) ?? []).filter((oldAt) => !taken.has(oldAt));
      positions.filter((at) => !pairs.has(at)).forEach((at, number) => join(at, free[number]));
    }
    return pairs;
  }

  /** @param {Element} element */
  function describe(element) {
    const words = new Set();
    const texts = element.ownerDocument.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
      // Chinese and Japanese have no spaces, so there each character counts.
      for (const word of texts.currentNode.nodeValue?.match(/[\u3040-\u9fff]|[^\s.,;:\u3040-\u9fff]+/g) ?? []) words.add(word);
    }
    return { element, kind: kindOf(element), name: nameOf(element), words };
  }

  /**
   * @param {ReturnType<typeof describe>} one
   * @param {ReturnType<typeof describe>} other
   */
  function likeness(one, other) {
    if (one.kind !== other.kind) return 0;
    let shared = 0;
    for (const word of one.words) {
      if (other.words.has(word)) shared++;
    }
    const byName = one.name !== "" && one.name === other.name ? MIN_LIKENESS : 0;
    return byName + (2 * shared) / Math.max(1, one.words.size + other.words.size);
  }

  /**
   * @param {Element[]} olds
   * @param {Element[]} news
   * @returns {Map<Element, Element>} For each new element that was there before, the old one.
   */
  function pair(olds, news) {
    const equal = pairEqual(olds.map(contentOf), news.map(contentOf));
    const pairs = new Map([...equal].map(([at, oldAt]) => [news[at], olds[oldAt]]));
    const taken = new Set(pairs.values());
    const [gone, come] = [olds.filter((it) => !taken.has(it)), news.filter((it) => !pairs.has(it))];
    if (gone.length * come.length > MAX_COMPARISONS) return pairs;

    const described = gone.map(describe);
    const candidates = come.map(describe).flatMap((now) => {
      return described.map((old) => ({ old: old.element, now: now.element, score: likeness(old, now) }));
    });
    for (const { old, now } of candidates.filter((it) => it.score >= MIN_LIKENESS).sort((a, b) => b.score - a.score)) {
      if (pairs.has(now) || taken.has(old)) continue;
      pairs.set(now, old);
      taken.add(old);
    }
    return pairs;
  }

  /**
   * Like `pair`, but the only child of its kind, such as the article, stays itself whatever it holds.
   * @param {Element} old
   * @param {Element} now
   */
  function pairChildren(old, now) {
    const [olds, news] = [[...old.children], [...now.children]];
    const oldPositions = positionsOf(olds.map(kindOf));
    /** @type {Map<Element, Element>} */
    const lone = new Map();
    for (const [kind, positions] of positionsOf(news.map(kindOf))) {
      const before = oldPositions.get(kind);
      if (positions.length === 1 && before?.length === 1) lone.set(news[positions[0]], olds[before[0]]);
    }
    const taken = new Set(lone.values());
    return new Map([...lone, ...pair(olds.filter((it) => !taken.has(it)), news.filter((it) => !lone.has(it)))]);
  }

  return { pair, pairChildren };
})();
