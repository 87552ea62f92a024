// Counts the queries whose page is among the first three results, with the sites' own search scripts.
//
//     node benches/search/run.mjs SITES [QUERIES]
//
// SITES holds a built site for each name in the first column of QUERIES. The last column lists the
// pages that answer the query. `queries.tsv` is model-labelled.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { createContext, runInContext } from "node:vm";

const WANTED_WITHIN = 3;

/** Runs a site's `search.js` as a page without a search box would. */
function openSite(folder) {
  const files = new Map();
  const run = (name) => runInContext(readFileSync(join(folder, "_docsbuild", name), "utf8"), context);
  const docsbuild = {
    root: pathToFileURL(`${folder}/`),
    loaded: (name, data) => files.set(name, data),
    async load(name) {
      if (!files.has(name)) run(name);
      return files.get(name);
    },
    on() {},
  };
  const document = { querySelector: () => null, getElementById: () => null, addEventListener() {} };
  const context = createContext({ docsbuild, document, URL, addEventListener() {} });
  run("search.js");
  const [searchIndex, searchRanking] = runInContext("[searchIndex, searchRanking]", context);
  return async (query) => {
    const { passages } = await searchRanking.find(query);
    const first = await Promise.all(passages.slice(0, WANTED_WITHIN).map(searchIndex.passage));
    return first.map(({ url }) => decodeURI(url.slice(docsbuild.root.href.length)));
  };
}

const [sites, queries = new URL("queries.tsv", import.meta.url)] = process.argv.slice(2);
const rows = readFileSync(queries, "utf8").trim().split("\n").slice(1).map((line) => line.split("\t"));
let total = 0;
for (const site of new Set(rows.map(([name]) => name))) {
  const search = openSite(join(sites, site));
  const own = rows.filter(([name]) => name === site);
  let [answered, first] = [0, 0];
  for (const [, query, pages] of own) {
    const results = await search(query);
    const place = results.findIndex((url) => pages.split(" ").includes(url.split(".html")[0]));
    if (place === 0) first += 1;
    if (place >= 0) answered += 1;
    else console.log(`  missed "${query}": ${results.join(" ")}`);
  }
  console.log(`${site}: ${answered} of ${own.length}, ${first} of them first`);
  total += answered;
}
console.log(`${total} of ${rows.length} queries have their page among the first ${WANTED_WITHIN} results`);
