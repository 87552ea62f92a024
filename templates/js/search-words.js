// Words for search: how a query is split, which words count as the same, and where they stand in a text.
// Splitting must agree with `src/render/search/words.rs`.

/** @typedef {{start: number, end: number, word: number}} Match `word` tells apart the words of the query. */

/* exported searchWords */
const searchWords = (() => {
  const UNSPACED = "\\u0e00-\\u0e7f\\u3040-\\u9fff\\uac00-\\ud7af\\uf900-\\ufaff\\u{20000}-\\u{3ffff}";
  const JOINT = new RegExp(`[-_.:]+|(?<=[\\p{Ll}0-9])(?=\\p{Lu})|(?<=[${UNSPACED}])|(?=[${UNSPACED}])`, "u");
  const COMPOUND = /[\p{Alphabetic}\p{N}_.:-]+/gu;
  const FLAG = /^--?[A-Za-z][\w-]*/;
  /** @type {Record<string, string>} */
  const UNDECOMPOSED = { ß: "ss", ł: "l", ø: "o", đ: "d", ς: "σ" };
  const STOP_WORDS = new Set(
    `a about an and are as at be between by can could do does for from how i if in into is it me much my of on or
     should that the there this to what when where which who why will with would you your`.split(/\s+/),
  );
  const MAX_WORDS = 12;

  /** @param {string} text */
  function fold(text) {
    const plain = text.normalize("NFKD").toLowerCase().replace(/\p{M}/gu, "");
    return plain.replace(/[ßłøđς]/g, (letter) => UNDECOMPOSED[letter]);
  }

  /**
   * @typedef {object} Word A word of a query, or a name such as `create_context`.
   * @property {string} written
   * @property {string[]} parts Folded.
   * @property {string} flag The word with its dashes and case if it is an option such as `-I`, or else empty.
   */

  /**
   * @param {string} query
   * @returns {Word[]}
   */
  function split(query) {
    const compounds = query.normalize("NFC").replace(/\p{M}/gu, "").match(COMPOUND) ?? [];
    const words = compounds.map((written) => ({
      written,
      parts: written.split(JOINT).map(fold).filter(Boolean),
      flag: written.match(FLAG)?.[0] ?? "",
    }));
    return words.filter((word) => word.parts.length > 0).slice(0, MAX_WORDS);
  }

  /**
   * Leaves out "how", "the" and their like, unless the query has nothing else.
   * @param {Word[]} words
   */
  function withoutStopWords(words) {
    const others = words.filter(({ parts, flag }) => flag || parts.length > 1 || !STOP_WORDS.has(parts[0]));
    return others.length > 0 ? others : words;
  }

  /**
   * An English word without its plural, tense or final vowel. It is always a start of the word, so
   * all forms of a word lie together in the sorted index.
   * @param {string} word
   */
  function stem(word) {
    const singular = word.replace(/(?<=.{2}[^s])s$/, "");
    return withoutLooseEnd(singular.replace(/(?<=^(?=.{3}).*[aeiouy].*)(ing|(?<!e)ed)$/, ""));
  }

  /**
   * Like `stem`, but it also joins "compile", "compiler" and "compilation".
   * @param {string} word
   */
  function root(word) {
    // The second kind must leave more, or "install" and "instance" would be one.
    const suffix = /((?<=.{4})(i[sz]ation|ication|ation|ator|at|i[sz]er|i[sz]|ion|er|or|[ai]bilit|[ai]bl)|(?<=.{5})(it|[ae]nc|[ae]nt|iv|al))$/;
    const shorter = withoutLooseEnd(stem(word).replace(suffix, ""));
    // "deployment" has lost its "ent" by now.
    return withoutLooseEnd(shorter.replace(/(?<=.{4}[ey])m$/, ""));
  }

  /**
   * Drops what changes when an ending is added: the "e" of "tune", the "y" of "copy", the second "n" of "running".
   * @param {string} word
   */
  function withoutLooseEnd(word) {
    return word.replace(/(?<=.{3})(ie|[eiy])$/, "").replace(/(?<=.{2})([^aeiousf\d])\1$/, "$1");
  }

  /**
   * How many letters must be added, dropped, changed or swapped to make one word of the other.
   * @param {string} one
   * @param {string} other
   */
  function distance(one, other) {
    /** @type {number[]} */
    let twoAbove = [];
    let above = Array.from({ length: other.length + 1 }, (_, column) => column);
    for (let row = 1; row <= one.length; row++) {
      const costs = [row];
      for (let column = 1; column <= other.length; column++) {
        const change = one[row - 1] === other[column - 1] ? 0 : 1;
        let cost = Math.min(above[column] + 1, costs[column - 1] + 1, above[column - 1] + change);
        const isSwap = row > 1 && column > 1 && one[row - 1] === other[column - 2] && one[row - 2] === other[column - 1];
        if (isSwap) cost = Math.min(cost, twoAbove[column - 2] + 1);
        costs.push(cost);
      }
      [twoAbove, above] = [above, costs];
    }
    return above[other.length];
  }

  /**
   * Folding may change lengths, so this also tells where each folded character came from.
   * @param {string} text
   */
  function foldWithOrigins(text) {
    let [folded, at] = ["", 0];
    /** @type {number[]} */
    const origins = [];
    for (const character of text) {
      folded += character < "\x80" ? character.toLowerCase() : fold(character);
      while (origins.length < folded.length) origins.push(at);
      at += character.length;
    }
    origins.push(at);
    return { folded, origins };
  }

  /**
   * Where the query's words stand in `text`, in any form, case, accents or joints.
   * @param {string} text
   * @param {string} query
   * @returns {Match[]} In order, and without overlaps.
   */
  function matches(text, query) {
    const { folded, origins } = foldWithOrigins(text);

    /** @param {string[]} parts */
    function placesOf(parts) {
      const isWord = parts.length === 1 && /^[a-z]+$/.test(parts[0]);
      const spellings = parts.map((part) => part.replace(/[^\p{Alphabetic}\p{N}]/gu, "."));
      const pattern = new RegExp(isWord ? `${root(parts[0])}[a-z]*` : spellings.join("[-_.:]*"), "gu");
      const places = [];
      for (const { 0: found, index } of folded.matchAll(pattern)) {
        const start = origins[index];
        const isInsideWord = /^([A-Za-z][a-z]|[A-Z]{2})$/.test(text.slice(Math.max(0, start - 1), start + 1));
        if (isInsideWord) continue;
        if (!isWord || root(found) === root(parts[0])) {
          places.push({ start, end: origins[index + found.length] });
        } else if (parts[0].length > 1 && found.startsWith(parts[0])) {
          places.push({ start, end: origins[index + parts[0].length] });
        }
      }
      return places;
    }

    /** @param {Word} word */
    function bestPlacesOf({ parts, flag }) {
      if (flag) {
        const literal = [...text.matchAll(new RegExp(`(?<![\\w-])${flag}(?![\\w-])`, "g"))];
        if (literal.length > 0) return literal.map(({ index }) => ({ start: index, end: index + flag.length }));
      }
      const whole = placesOf(parts);
      return whole.length > 0 ? whole : parts.flatMap((part) => placesOf([part]));
    }

    const all = withoutStopWords(split(query)).flatMap((it, word) => bestPlacesOf(it).map((place) => ({ ...place, word })));
    /** @type {Match[]} */
    const kept = [];
    for (const match of all.sort((a, b) => a.start - b.start || b.end - a.end)) {
      if (match.start >= (kept.at(-1)?.end ?? 0)) kept.push(match);
    }
    return kept;
  }

  /**
   * The first match that has the most different words within `length` characters after it.
   * @param {Match[]} found
   * @param {number} length
   * @returns {Match | undefined}
   */
  function densest(found, length) {
    let [best, most] = [found[0], 0];
    for (const [at, match] of found.entries()) {
      const words = new Set();
      for (let next = at; next < found.length && found[next].start < match.start + length; next++) words.add(found[next].word);
      if (words.size > most) [best, most] = [match, words.size];
    }
    return best;
  }

  return { split, withoutStopWords, stem, root, distance, matches, densest };
})();
