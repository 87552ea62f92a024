// Answers queries from the index that `src/render/search` writes, and must split words as it does.

/** @typedef {{url: string, page: string, title: string, text: string}} Passage */

/* exported searchIndex */
const searchIndex = (() => {
  const UNSPACED = "\\u0e00-\\u0e7f\\u3040-\\u9fff\\uac00-\\ud7af\\uf900-\\ufaff\\u{20000}-\\u{3ffff}";
  const JOINT = new RegExp(`[-_.:]+|(?<=[\\p{Ll}0-9])(?=\\p{Lu})|(?<=[${UNSPACED}])|(?=[${UNSPACED}])`, "u");
  /** By a posting's weight: mentioned, discussed, in a heading, in a page's or a symbol's title. */
  const SCORES = [1, 1.6, 8, 12];
  /** By the rank of a passage whose whole title is the query: a section, a page, a symbol. */
  const TITLE_SCORES = [0, 40, 80, 160];
  const PREFIX_SHARE = 0.6;
  const MAX_PREFIX_SHARDS = 3;
  const STOP_WORDS = ["a", "an", "and", "is", "of", "the", "to"];
  const MAX_TERMS = 12;
  /** @type {Record<string, string>} */
  const UNDECOMPOSED = { ß: "ss", ł: "l", ø: "o", đ: "d", ς: "σ" };

  /** @param {string} text */
  const fold = (text) => text.normalize("NFKD").toLowerCase().replace(/\p{M}/gu, "").replace(/[ßłøđς]/g, (letter) => UNDECOMPOSED[letter]);

  /**
   * @param {string} query
   * @returns {string[][]} The parts of each compound.
   */
  function compounds(query) {
    const words = query.normalize("NFC").replace(/\p{M}/gu, "").match(/[\p{Alphabetic}\p{N}_.:-]+/gu) ?? [];
    return words.map((word) => word.split(JOINT).map(fold).filter(Boolean)).filter((parts) => parts.length > 0);
  }

  /**
   * @param {string} encoded
   * @param {(passage: number, weight: number) => void} visit
   */
  function decode(encoded, visit) {
    let [passage, value, scale] = [0, 0, 1];
    for (let at = 0; at < encoded.length; at++) {
      const code = encoded.charCodeAt(at);
      value += (code >= 94 ? code - 94 : code - 40) * scale;
      scale *= 32;
      if (code >= 94) continue;
      passage += Math.floor(value / 4);
      visit(passage, value % 4);
      [value, scale] = [0, 1];
    }
  }

  /**
   * The score of each passage that holds `term`, or a longer one that starts with it.
   * @param {string} term
   * @param {number[]} scores
   * @param {number} prefixShards How many shards to look through for longer terms; 0 for none.
   * @returns {Promise<Map<number, number>>}
   */
  async function lookUp(term, scores, prefixShards) {
    /** @type {{terms: [first: string, name: string][]}} */
    const { terms } = await docsbuild.load("search/index.js");
    const start = Math.max(0, terms.findLastIndex(([first]) => first <= term));
    const shards = terms.slice(start, start + Math.max(1, prefixShards)).filter(([first], at) => at === 0 || first.startsWith(term));
    /** @type {[term: string, postings: string][][]} */
    const loaded = await Promise.all(shards.map(([, name]) => docsbuild.load(`search/${name}.js`)));
    const found = new Map();
    for (const [other, postings] of loaded.flat()) {
      const share = other === term ? 1 : PREFIX_SHARE;
      if (other !== term && !(prefixShards > 0 && other.startsWith(term))) continue;
      decode(postings, (passage, weight) => found.set(passage, Math.max(found.get(passage) ?? 0, scores[weight] * share)));
    }
    return found;
  }

  /**
   * The passages that hold every term. A rare term counts for more than a common one.
   * @param {string[]} terms
   * @returns {Promise<Map<number, number>>}
   */
  async function holdingAll(terms) {
    // These narrow nothing down, and their lists are the longest.
    const telling = terms.filter((term, at) => !STOP_WORDS.includes(term) || at === terms.length - 1);
    const distinct = [...new Set(telling)].slice(0, MAX_TERMS);
    // The last term is the one still being typed.
    const reach = (/** @type {string} */ term) => (term.length < 2 ? 0 : term === distinct.at(-1) ? MAX_PREFIX_SHARDS : 1);
    const lists = await Promise.all(distinct.map((term) => lookUp(term, SCORES, reach(term))));
    lists.sort((a, b) => a.size - b.size);
    const totals = new Map();
    for (const passage of lists[0]?.keys() ?? []) {
      if (!lists.every((list) => list.has(passage))) continue;
      totals.set(passage, lists.reduce((sum, list) => sum + (list.get(passage) ?? 0) * (1 + 1 / Math.log2(1 + list.size)), 0) / lists.length);
    }
    return totals;
  }

  /**
   * @param {string} query
   * @returns {Promise<number[]>} The numbers of the passages that match, best first.
   */
  async function find(query) {
    const words = compounds(query);
    const pairs = words.flatMap((parts) => (parts.length === 1 ? parts : parts.slice(1).map((part, at) => parts[at] + part)));
    const bonuses = [lookUp(`=${words.flat().join("")}`, TITLE_SCORES, 0), lookUp(`${pairs.at(-1)}$`, SCORES, 0)];
    let [scores, titled, ending] = await Promise.all([holdingAll(pairs), ...bonuses]);
    // The parts of a name may also stand apart.
    if (scores.size === 0) scores = await holdingAll(words.flat());
    scores.forEach((score, passage) => scores.set(passage, score + (ending.get(passage) ?? 0)));
    if (words.length > 0) titled.forEach((score, passage) => scores.set(passage, (scores.get(passage) ?? 0) + score));
    return [...scores].sort((a, b) => b[1] - a[1] || a[0] - b[0]).map(([passage]) => passage);
  }

  /**
   * @param {number} number
   * @returns {Promise<Passage>}
   */
  async function passage(number) {
    /** @type {{texts: [count: number, name: string][]}} */
    const { texts } = await docsbuild.load("search/index.js");
    let shard = 0;
    while (number >= texts[shard][0]) number -= texts[shard++][0];
    const [name, anchor, page, title, text] = (await docsbuild.load(`search/${texts[shard][1]}.js`))[number];
    const url = new URL(`${name}.html`, docsbuild.root);
    url.hash = anchor;
    return { url: url.href, page, title, text };
  }

  /**
   * Where the query's words stand in `text`, however they are cased, accented or joined there.
   * @param {string} text
   * @param {string} query
   * @returns {[start: number, end: number][]}
   */
  function matches(text, query) {
    // Folding may change lengths, so each folded character remembers where it came from.
    let [folded, at] = ["", 0];
    /** @type {number[]} */
    const origins = [];
    for (const character of text) {
      folded += character < "\x80" ? character.toLowerCase() : fold(character);
      while (origins.length < folded.length) origins.push(at);
      at += character.length;
    }
    origins.push(at);
    const literal = compounds(query).map((parts) => parts.map((part) => part.replace(/[^\p{Alphabetic}\p{N}]/gu, ".")));
    for (const spellings of [literal.map((parts) => parts.join("[-_.:]*")), literal.flat()]) {
      const pattern = new RegExp(spellings.sort((a, b) => b.length - a.length).join("|"), "gu");
      const found = [...folded.matchAll(pattern)].filter((match) => match[0]);
      const startsWord = (/** @type {RegExpExecArray} */ { index }) => !/^[a-z]{2}$/.test(text.slice(Math.max(0, origins[index] - 1), origins[index] + 1));
      const kept = found.filter(startsWord);
      if (kept.length > 0) return kept.map((match) => [origins[match.index], origins[match.index + match[0].length]]);
    }
    return [];
  }

  return { find, passage, matches };
})();
