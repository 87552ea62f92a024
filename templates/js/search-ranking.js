// Decides which passages answer a query, and in what order. `benches/search` measures a change to it.

/* exported searchRanking */
const searchRanking = (() => {
  /** @typedef {Awaited<ReturnType<typeof searchIndex.open>>} Reader */
  /** @typedef {ReturnType<typeof searchWords.split>[number]} Word */
  /** @typedef {{inTitle: number, inText: number}} Hit */
  /** @typedef {{hits: Map<number, Hit>, share: number}} Lookup One term of the query, with its hits by passage. */

  /** By a posting's weight in the text: absent, mentioned, repeated, dwelt on. */
  const TEXT_SCORES = [0, 0.7, 1.2, 1.7];
  /** By its weight in the title: absent, in a symbol's name, in a long title, in a short one. */
  const TITLE_SCORES = [0, 1.3, 2, 2.8];
  /** What a page's title adds to each of its passages. */
  const PAGE_TITLE_SHARE = 0.5;
  /** Puts the top of a page whose title has the whole query before the page's sections. */
  const PAGE_TOP_BONUS = 0.35;
  /** What the rest of the page adds at most, and the sum of its hits' scores at which it adds half of that. */
  const PAGE_TEXT_SCORE = 1.2;
  const HALF_PAGE_SCORE_AT = 5;
  /** By what has the whole query as its title: a symbol without its scope, a section, a page, a symbol. */
  const WHOLE_TITLE_FACTORS = [1.5, 1.3, 1.6, 3];
  const SYMBOL_KINDS = [0, 3];
  /** What another word counts for, beside the one that was typed. */
  const SAME_STEM_SHARE = 0.9;
  const SAME_ROOT_SHARE = 0.7;
  const PREFIX_SHARE = 0.5;
  /** What the parts of a name count for where they stand apart. */
  const PART_SHARE = 0.25;
  const LOWER_RANK_FACTOR = 0.55;
  /** For a page's second result and its later ones, so that one page does not fill the list. */
  const REPEAT_FACTORS = [1, 0.75, 0.6];
  /** Results that score less than this share of the best are left out. */
  const LEAST_SHARE = 0.04;
  const SHORTEST_CORRECTED = 4;
  const SHORTEST_WITH_TWO_SLIPS = 8;
  const SHORTEST_HALF = 3;
  const MAX_PARTS = 8;

  /**
   * What `other`, a term of the index, counts for as a match of `term`.
   * @param {string} term
   * @param {string} other
   */
  function shareOf(term, other) {
    if (other === term) return 1;
    if (other.endsWith("$")) return 0;
    if (searchWords.stem(other) === searchWords.stem(term)) return SAME_STEM_SHARE;
    if (searchWords.root(other) === searchWords.root(term)) return SAME_ROOT_SHARE;
    return term.length > 1 && other.startsWith(term) ? PREFIX_SHARE : 0;
  }

  /**
   * Of several hits in one passage, the best counts.
   * @param {Map<number, Hit>} hits
   * @param {number} passage
   * @param {Hit} hit
   */
  function addHit(hits, passage, hit) {
    const earlier = hits.get(passage) ?? hit;
    hits.set(passage, { inTitle: Math.max(earlier.inTitle, hit.inTitle), inText: Math.max(earlier.inText, hit.inText) });
  }

  /**
   * The passages that hold `term` in any form.
   * @param {Reader} reader
   * @param {string} term
   * @returns {Promise<Map<number, Hit>>}
   */
  async function hitsOf(reader, term) {
    const hits = new Map();
    for (const [other, postings] of await reader.startingWith(searchWords.root(term), term)) {
      const share = shareOf(term, other);
      if (share === 0) continue;
      searchIndex.forEachPosting(postings, (passage, inTitle, inText) => {
        addHit(hits, passage, { inTitle: TITLE_SCORES[inTitle] * share, inText: TEXT_SCORES[inText] * share });
      });
    }
    return hits;
  }

  /**
   * @param {Reader} reader
   * @param {string} part
   * @returns {Promise<boolean>} Whether it may be a slip: no word of the site is a form of it, or starts so.
   */
  async function isUnknown(reader, part) {
    if (part.length < SHORTEST_CORRECTED || !/^[a-z][a-z\d]*$/.test(part)) return false;
    if ((await reader.postings(part)) !== "") return false;
    const similar = await reader.startingWith(searchWords.stem(part), part);
    return !similar.some(([other]) => other.startsWith(part) || shareOf(part, other) >= SAME_STEM_SHARE);
  }

  /**
   * @param {Reader} reader
   * @param {string} part
   * @returns {Promise<string | undefined>}
   */
  async function asTwoWords(reader, part) {
    for (let cut = part.length - SHORTEST_HALF; cut >= SHORTEST_HALF; cut--) {
      const [first, second] = [part.slice(0, cut), part.slice(cut)];
      if ((await reader.postings(first)) && (await reader.postings(second))) return `${first} ${second}`;
    }
    return undefined;
  }

  /**
   * @param {Reader} reader
   * @param {string} part
   * @returns {Promise<string | undefined>}
   */
  async function nearestWord(reader, part) {
    for (const slips of part.length < SHORTEST_WITH_TWO_SLIPS ? [1] : [1, 2]) {
      const lengths = slips === 1 ? [0, 1, -1] : [0, 1, -1, 2, -2];
      const words = (await Promise.all(lengths.map((more) => reader.wordsOfLength(part.length + more)))).flat();
      // A slip is seldom in the first letter, and more often drops or swaps a letter than brings a new one.
      const likelihood = (/** @type {[string, number]} */ [word, frequency]) =>
        frequency + (word[0] === part[0] ? 4 : 0) + ([...part].every((letter) => word.includes(letter)) ? 4 : 0);
      // "mi300" is no slip for "mi200".
      const digits = (/** @type {string} */ word) => word.replace(/\D/g, "");
      const near = words.filter(([word]) => searchWords.distance(part, word) <= slips && digits(word) === digits(part));
      if (near.length > 0) return near.sort((a, b) => likelihood(b) - likelihood(a))[0][0];
    }
    return undefined;
  }

  /**
   * @param {string[]} parts
   * @returns {string[]} The terms under which the index holds a word of these parts.
   */
  function termsOf(parts) {
    return parts.length === 1 ? parts : parts.slice(1, MAX_PARTS).map((part, at) => parts[at] + part);
  }

  /**
   * @param {Reader} reader
   * @param {Word} word
   * @returns {Promise<boolean>} Whether the site has each of its terms.
   */
  async function isOnSite(reader, word) {
    const lists = await Promise.all(termsOf(word.parts).map((term) => reader.postings(term)));
    return !lists.includes("");
  }

  /**
   * @param {Reader} reader
   * @param {Word} word
   * @returns {Promise<string>} The word as it was meant. That may be two words, as for "quickstart".
   */
  async function withoutSlips(reader, word) {
    let { written } = word;
    if (await isOnSite(reader, word)) return written;
    for (const part of word.parts) {
      if (!(await isUnknown(reader, part))) continue;
      const right = (await nearestWord(reader, part)) ?? (word.parts.length === 1 ? await asTwoWords(reader, part) : undefined);
      if (right) written = written.replace(new RegExp(part, "i"), (typed) => inCaseOf(typed, right));
    }
    return written;
  }

  /**
   * @param {string} typed
   * @param {string} word
   */
  function inCaseOf(typed, word) {
    if (typed === typed.toUpperCase()) return word.toUpperCase();
    return /^[A-Z]/.test(typed) ? word[0].toUpperCase() + word.slice(1) : word;
  }

  /**
   * @param {Reader} reader
   * @param {Word} word
   * @returns {Promise<Lookup[]>}
   */
  async function lookUp(reader, word) {
    const terms = termsOf(word.parts);
    const wanted = terms.map((term) => ({ term, share: 1 / Math.sqrt(terms.length) }));
    if (word.parts.length > 1) {
      const share = (await isOnSite(reader, word)) ? PART_SHARE / word.parts.length : 1 / word.parts.length;
      // The index of a large site is spent on the name first.
      await Promise.all(terms.map((term) => hitsOf(reader, term)));
      wanted.push(...word.parts.slice(0, MAX_PARTS).map((term) => ({ term, share })));
    }
    return Promise.all(wanted.map(async ({ term, share }) => ({ hits: await hitsOf(reader, term), share })));
  }

  /**
   * The terms that a passage has only if it holds the word just as it was typed: a flag with its dashes
   * and case, or a name with nothing before or after it.
   * @param {Word} word
   * @returns {string[]}
   */
  function exactTermsOf({ parts, flag }) {
    if (flag) return [flag];
    if (parts.length === 1) return [];
    const pairs = termsOf(parts);
    return [`^${pairs[0]}${[...parts.join("")].length}`, `${parts.at(-2)}${parts.at(-1)}$`, ...pairs];
  }

  /**
   * @param {Reader} reader
   * @param {string[]} terms
   * @returns {Promise<Set<number>>} The passages that hold every one of them.
   */
  async function holdingAll(reader, terms) {
    const lists = (await Promise.all(terms.map((term) => reader.postings(term)))).filter((list) => list !== null);
    const counts = new Map();
    for (const list of lists) searchIndex.forEachPosting(list, (passage) => counts.set(passage, (counts.get(passage) ?? 0) + 1));
    return new Set([...counts.keys()].filter((passage) => counts.get(passage) === lists.length));
  }

  /**
   * A passage scores for each term that it or its page holds, the more the rarer the term is. The sum
   * shrinks with the share of the query that it lacks.
   * @param {Reader} reader
   * @param {Lookup[]} lookups
   * @returns {Map<number, number>} By passage.
   */
  function score({ pages, pageOf }, lookups) {
    const terms = lookups.filter(({ hits }) => hits.size > 0).map(({ hits, share }) => {
      /** @type {Map<number, number>} */
      const byPage = new Map();
      for (const [passage, hit] of hits) byPage.set(pageOf[passage], (byPage.get(pageOf[passage]) ?? 0) + hit.inTitle + hit.inText);
      return { hits, byPage, weight: share * Math.log(1 + pageOf.length / hits.size) };
    });
    const wholeWeight = terms.reduce((sum, { weight }) => sum + weight, 0);
    const scores = new Map();
    for (const passage of new Set(terms.flatMap(({ hits }) => [...hits.keys()]))) {
      const page = pageOf[passage];
      const { top, ranksLower } = pages[page];
      let [sum, covered, inOwnTitle] = [0, 0, 0];
      for (const { hits, byPage, weight } of terms) {
        const hit = hits.get(passage);
        const inPageTitle = hits.get(top)?.inTitle ?? 0;
        const onPage = byPage.get(page) ?? 0;
        const fromPage = onPage / (onPage + HALF_PAGE_SCORE_AT);
        // The top of a page that is named for the term stands for the whole page, though it may have no text.
        const inText = Math.max(hit?.inText ?? 0, passage === top && inPageTitle > 0 ? TEXT_SCORES[3] * fromPage : 0);
        sum += weight * ((hit?.inTitle ?? 0) + inText + PAGE_TITLE_SHARE * inPageTitle + PAGE_TEXT_SCORE * fromPage);
        if (passage === top && inPageTitle > 0) inOwnTitle += weight;
        if (hit || inPageTitle > 0) covered += weight;
        else if (onPage > 0) covered += weight / 2;
      }
      const pageFactor = (1 + PAGE_TOP_BONUS * (inOwnTitle / wholeWeight) ** 4) * (ranksLower ? LOWER_RANK_FACTOR : 1);
      scores.set(passage, (sum / wholeWeight) * (covered / wholeWeight) ** 2 * pageFactor);
    }
    return scores;
  }

  /**
   * @param {Reader} reader
   * @param {Map<number, number>} scores
   * @param {Set<number>[]} exact For each name or flag of the query, the passages that hold it as typed.
   * @returns {number[]}
   */
  function ordered({ pageOf }, scores, exact) {
    const results = [...scores].map(([passage, score]) => ({ passage, score, exact: exact.filter((it) => it.has(passage)).length }));
    const sort = () => results.sort((a, b) => b.exact - a.exact || b.score - a.score || a.passage - b.passage);
    const least = (sort()[0]?.score ?? 0) * LEAST_SHARE;
    const shown = new Map();
    for (const result of results) {
      const earlier = shown.get(pageOf[result.passage]) ?? 0;
      shown.set(pageOf[result.passage], earlier + 1);
      result.score *= REPEAT_FACTORS[Math.min(earlier, REPEAT_FACTORS.length - 1)];
    }
    return sort().filter((result) => result.exact > 0 || result.score >= least).map((result) => result.passage);
  }

  /**
   * @param {string} query
   * @returns {Promise<{passages: number[], correction: string}>} The passages' numbers, best first, and
   *   the query without its slips if it had any.
   */
  async function find(query) {
    const reader = await searchIndex.open();
    const typed = searchWords.split(query);
    const telling = searchWords.withoutStopWords(typed);
    if (typed.length === 0 || reader.directory.terms.length === 0) return { passages: [], correction: "" };

    // Rare terms say the most and cost the least, so they are loaded first.
    const terms = telling.flatMap((word) => [...termsOf(word.parts), ...exactTermsOf(word)]);
    terms.push(`=${typed.flatMap((word) => word.parts).join("")}`);
    await Promise.all(terms.sort((a, b) => reader.cost(a) - reader.cost(b)).map((term) => reader.postings(term)));
    const meant = [];
    for (const word of typed) meant.push(telling.includes(word) ? await withoutSlips(reader, word) : word.written);
    const all = searchWords.split(meant.join(" "));
    const words = searchWords.withoutStopWords(all);

    const exact = await Promise.all(words.map((word) => holdingAll(reader, exactTermsOf(word))));
    const titles = await reader.postings(`=${all.flatMap((word) => word.parts).join("")}`);
    const byWord = await Promise.all(words.map((word) => lookUp(reader, word)));
    const lookups = byWord.flat();
    // "quick start" may be written "quickstart", and "create context" `create_context`.
    const joined = words.slice(1).map((word, at) => `${words[at].parts.at(-1)}${word.parts[0]}`);
    for (const [at, hits] of (await Promise.all(joined.map((term) => hitsOf(reader, term)))).entries()) {
      lookups.push({ hits, share: PART_SHARE });
      for (const ofWord of byWord.slice(at, at + 2).filter((it) => it.length === 1)) {
        hits.forEach((hit, passage) => addHit(ofWord[0].hits, passage, hit));
      }
    }

    const scores = score(reader, lookups);
    searchIndex.forEachPosting(titles ?? "", (passage, kind) => {
      // A symbol that is asked for by name is wanted on whatever page it is.
      const isLoweredSymbol = SYMBOL_KINDS.includes(kind) && reader.pages[reader.pageOf[passage]].ranksLower;
      const factor = WHOLE_TITLE_FACTORS[kind] / (isLoweredSymbol ? LOWER_RANK_FACTOR : 1);
      scores.set(passage, (scores.get(passage) ?? TITLE_SCORES[3]) * factor);
      // `createContext` asks for the symbol `createcontext` too, but `-I` not for a heading "i".
      if (words.length === 1 && words[0].parts.length > 1) exact[0].add(passage);
    });
    const hadSlips = meant.some((written, at) => written !== typed[at].written);
    return {
      // Among other words, "pre-commit" is as likely a word as a name.
      passages: ordered(reader, scores, exact.filter((_, at) => words.length === 1 || words[at].flag || words[at].written.includes("_"))),
      correction: hadSlips ? meant.join(" ") : "",
    };
  }

  return { find };
})();
