// Reads the index that `src/render/search` writes.

/** @typedef {{url: string, page: string, title: string, text: string}} Passage */
/** @typedef {[first: string, name: string, kilobytes: number]} TermShard */
/** @typedef {[term: string, postings: string]} Term */
/**
 * @typedef {object} Directory
 * @property {TermShard[]} terms
 * @property {[count: number, name: string][]} texts
 * @property {Record<string, number>} spellings The kilobytes of the list of words of each length.
 * @property {string} pages For each page, twice the number of its passages, plus one if it ranks lower.
 */

/* exported searchIndex */
const searchIndex = (() => {
  /** What one query may load to rank its results. On a large site it goes without its commonest words. */
  const MAX_KILOBYTES = 210;
  const MAX_PREFIX_SHARDS = 3;
  /** About 10 MB of text. */
  const LARGE_TEXT_SHARDS = 300;
  const WEIGHTS = 16;

  /**
   * @param {string} encoded
   * @returns {number[]}
   */
  function numbers(encoded) {
    const decoded = [];
    let [value, scale] = [0, 1];
    for (let at = 0; at < encoded.length; at++) {
      const code = encoded.charCodeAt(at);
      value += (code >= 94 ? code - 94 : code - 40) * scale;
      scale *= 32;
      if (code >= 94) continue;
      decoded.push(value);
      [value, scale] = [0, 1];
    }
    return decoded;
  }

  /**
   * @param {string} postings
   * @param {(passage: number, inTitle: number, inText: number) => void} visit Both weights are from 0 to 3.
   */
  function forEachPosting(postings, visit) {
    let passage = 0;
    for (const value of numbers(postings)) {
      passage += Math.floor(value / WEIGHTS);
      visit(passage, (value % WEIGHTS) >> 2, value % 4);
    }
  }

  /** The index as one query sees it. */
  class Reader {
    /** @param {Directory} directory */
    constructor(directory) {
      this.directory = directory;
      this.kilobytes = 0;
      /** @type {Set<string>} */
      this.taken = new Set();
      /** @type {{top: number, ranksLower: boolean}[]} `top` is the number of the page's first passage. */
      this.pages = [];
      /** @type {number[]} By passage. */
      this.pageOf = [];
      for (const [page, value] of numbers(directory.pages).entries()) {
        this.pages.push({ top: this.pageOf.length, ranksLower: value % 2 === 1 });
        for (let count = value >> 1; count > 0; count--) this.pageOf.push(page);
      }
    }

    /**
     * @param {string} name
     * @param {number} kilobytes
     * @returns {Promise<any>} Null if the query has loaded too much already.
     */
    async load(name, kilobytes) {
      if (!this.taken.has(name)) {
        if (this.kilobytes > 0 && this.kilobytes + kilobytes > MAX_KILOBYTES) return null;
        this.kilobytes += kilobytes;
        this.taken.add(name);
      }
      return docsbuild.load(`search/${name}.js`);
    }

    /** @param {string} term */
    shardNumber(term) {
      return Math.max(0, this.directory.terms.findLastIndex(([first]) => first <= term));
    }

    /**
     * @param {string} term
     * @returns {number} The kilobytes that looking it up takes.
     */
    cost(term) {
      return this.directory.terms[this.shardNumber(term)][2];
    }

    /**
     * @param {string} term
     * @returns {Promise<string | null>} Empty if the site lacks the term, and null if that is not known.
     */
    async postings(term) {
      const [, name, kilobytes] = this.directory.terms[this.shardNumber(term)];
      /** @type {Term[] | null} */
      const terms = await this.load(name, kilobytes);
      if (!terms) return null;
      return terms.find(([other]) => other === term)?.[1] ?? "";
    }

    /**
     * The terms that start with `prefix`. If they fill many shards, those from around `near` on.
     * @param {string} prefix
     * @param {string} near
     * @returns {Promise<Term[]>}
     */
    async startingWith(prefix, near) {
      const start = Math.max(this.shardNumber(prefix), this.shardNumber(near) - 1);
      const end = Math.min(this.shardNumber(`${prefix}\uffff`) + 1, start + MAX_PREFIX_SHARDS);
      const shards = this.directory.terms.slice(start, end);
      /** @type {(Term[] | null)[]} */
      const loaded = await Promise.all(shards.map(([, name, kilobytes]) => this.load(name, kilobytes)));
      return loaded.flatMap((terms) => terms ?? []).filter(([term]) => term.startsWith(prefix));
    }

    /**
     * @param {number} length
     * @returns {Promise<[word: string, frequency: number][]>} The frequency is a logarithm.
     */
    async wordsOfLength(length) {
      const kilobytes = this.directory.spellings[length];
      /** @type {string[] | null} */
      const byFrequency = kilobytes ? await this.load(`w${length}`, kilobytes) : null;
      /** @type {[string, number][]} */
      const words = [];
      for (const [frequency, joined] of (byFrequency ?? []).entries()) {
        for (let at = 0; at < joined.length; at += length) words.push([joined.slice(at, at + length), frequency]);
      }
      return words;
    }
  }

  async function isLarge() {
    /** @type {Directory} */
    const { texts } = await docsbuild.load("search/index.js");
    return texts.length > LARGE_TEXT_SHARDS;
  }

  async function open() {
    return new Reader(await docsbuild.load("search/index.js"));
  }

  /**
   * @param {number} number
   * @returns {Promise<Passage>}
   */
  async function passage(number) {
    /** @type {Directory} */
    const { texts } = await docsbuild.load("search/index.js");
    let shard = 0;
    while (number >= texts[shard][0]) number -= texts[shard++][0];
    const [name, anchor, page, title, text] = (await docsbuild.load(`search/${texts[shard][1]}.js`))[number];
    const url = new URL(`${name}.html`, docsbuild.root);
    url.hash = anchor;
    return { url: url.href, page, title, text };
  }

  return { isLarge, open, forEachPosting, passage };
})();
