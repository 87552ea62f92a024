//! The search index, as scripts, since a page opened from `file://` may load nothing else.
//!
//! `index.js` says which shard holds which terms and which holds which passages' text, so a query
//! loads only a few small files. Shards are cut and named by their content, so that an edit
//! rewrites few of them.

mod numbers;
mod part;
mod passages;
mod postings;
mod spellings;
mod words;

use std::collections::BTreeMap;
use std::ops::Range;

use part::Part;
use passages::Passage;
use rayon::prelude::*;
use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64;

use crate::progress;
use crate::render::summary;
use crate::site::{PageId, Site};
use crate::source::path::to_url;

const TERM_SHARD_BYTES: usize = 16_000;
/// One page in so many starts a text shard whatever came before it.
const PAGES_PER_FIXED_CUT: u64 = 32;
/// Words past this point in a passage are found, but not shown in its excerpt.
const MAX_STORED_TEXT_BYTES: usize = 16_000;

pub struct Index {
    /// In order.
    terms: Vec<Term>,
    /// By file name.
    shards: BTreeMap<String, Shard>,
}

struct Term {
    text: Box<str>,
    postings: String,
}

enum Shard {
    /// The directory, or a list of words.
    Ready(serde_json::Value),
    /// A stretch of [`Index::terms`].
    Terms(Range<usize>),
    Texts(TextShard),
}

/// The text of all passages is as large as the site's, so it is not kept, but made again for the file.
struct TextShard {
    name: String,
    /// Pages, each with the numbers of those of its passages that are in this shard.
    passages: Vec<(PageId, Range<usize>)>,
}

impl Index {
    pub fn of(site: &Site) -> Self {
        let parts = index_in_parts(site);
        let terms = merge_terms(&parts);
        let mut shards = BTreeMap::new();

        let mut term_directory = Vec::new();
        for range in cut_into_shards(&terms) {
            let first_term = &terms[range.start].text;
            let name = shard_name('t', first_term);
            let bytes: usize = terms[range.clone()].iter().map(Term::stored_bytes).sum();
            shards.insert(format!("{name}.js"), Shard::Terms(range));
            term_directory.push((first_term, name, bytes.div_ceil(1000)));
        }

        let mut pages = String::new();
        let mut text_directory = Vec::new();
        for part in parts {
            pages += &part.pages;
            for shard in part.text_shards {
                let passage_count: usize = shard.passages.iter().map(|(_, numbers)| numbers.len()).sum();
                text_directory.push((passage_count, shard.name.clone()));
                shards.insert(format!("{}.js", shard.name), Shard::Texts(shard));
            }
        }

        let mut spelling_directory = BTreeMap::new();
        for (length, words) in spellings::by_length(&terms) {
            let bytes: usize = words.iter().map(String::len).sum();
            spelling_directory.insert(length, bytes.div_ceil(1000));
            shards.insert(format!("w{length}.js"), Shard::Ready(words.into()));
        }

        let directory = serde_json::json!({
            "terms": term_directory,
            "texts": text_directory,
            "spellings": spelling_directory,
            "pages": pages,
        });
        shards.insert("index.js".to_owned(), Shard::Ready(directory));
        Self { terms, shards }
    }

    pub fn file_names(&self) -> impl Iterator<Item = &String> {
        self.shards.keys()
    }

    pub fn file(&self, site: &Site, name: &str) -> Option<Vec<u8>> {
        match self.shards.get(name)? {
            Shard::Ready(data) => Some(script(name, data)),
            Shard::Terms(range) => {
                let rows: Vec<_> = self.terms[range.clone()].iter().map(|term| (&term.text, &term.postings)).collect();
                Some(script(name, &rows))
            }
            Shard::Texts(shard) => Some(text_script(site, name, shard)),
        }
    }
}

impl Term {
    /// With the quotes, commas and brackets of JSON.
    fn stored_bytes(&self) -> usize {
        self.text.len() + self.postings.len() + 8
    }
}

/// One part for each thread, since every further one repeats the site's vocabulary.
fn index_in_parts(site: &Site) -> Vec<Part> {
    let pages: Vec<PageId> = site.page_ids().filter(|page| is_searched(site, *page)).collect();
    let starts_run = |page: PageId| xxh3_64(site[page].name.as_bytes()).is_multiple_of(PAGES_PER_FIXED_CUT);

    // A run goes whole to the thread whose share of the pages holds its middle.
    let pages_per_thread = pages.len().div_ceil(rayon::current_num_threads());
    let mut runs_by_thread = vec![Vec::new(); rayon::current_num_threads()];
    let mut run_start = 0;
    for run in pages.chunk_by(|_, next| !starts_run(*next)) {
        let middle = run_start + run.len() / 2;
        runs_by_thread[middle / pages_per_thread].push(run);
        run_start += run.len();
    }
    let bar = progress::bar("Indexing", pages.len());
    runs_by_thread.par_iter().map(|runs| Part::of(site, runs, &bar)).collect()
}

fn is_searched(site: &Site, page: PageId) -> bool {
    let document = &site[page].document;
    !site.is_fragment(page) && !document.has_flag("nosearch") && !document.has_flag("no-search")
}

fn merge_terms(parts: &[Part]) -> Vec<Term> {
    let mut lists = Vec::with_capacity(parts.iter().map(|part| part.postings.term_count()).sum());
    let mut run_start = 0;
    for part in parts {
        lists.extend(part.postings.lists(run_start));
        run_start += part.postings.passage_count;
    }
    lists.par_sort_unstable_by(postings::List::compare);
    lists
        .par_chunk_by(|list, next| list.term == next.term)
        .map(|lists| Term { text: lists[0].term.into(), postings: postings::join(lists) })
        .collect()
}

/// Prefers to cut between initials, where a change in size moves no other cut.
fn cut_into_shards(terms: &[Term]) -> Vec<Range<usize>> {
    let mut shards = Vec::new();
    let mut start = 0;
    let mut bytes = 0;
    for (index, term) in terms.iter().enumerate() {
        bytes += term.stored_bytes();
        if let Some(next) = terms.get(index + 1) {
            let has_same_initial = term.text.chars().next() == next.text.chars().next();
            let limit = if has_same_initial { TERM_SHARD_BYTES } else { TERM_SHARD_BYTES / 4 };
            if bytes + next.postings.len() < limit {
                continue;
            }
        }
        shards.push(start..index + 1);
        start = index + 1;
        bytes = 0;
    }
    shards
}

fn shard_name(kind: char, first: &str) -> String {
    format!("{kind}{:010x}", xxh3_64(first.as_bytes()) >> 24)
}

/// A row is a page's URL, an anchor, the page's title, the passage's title and its text.
fn text_script(site: &Site, name: &str, shard: &TextShard) -> Vec<u8> {
    let mut rows = Vec::new();
    for (page, numbers) in &shard.passages {
        let url = to_url(&site[*page].name);
        let page_title = summary::title(site, *page);
        for Passage { anchor, title, mut text, .. } in passages::of(site, *page, numbers.clone()) {
            text.truncate(text.floor_char_boundary(MAX_STORED_TEXT_BYTES));
            rows.push((url.clone(), anchor, page_title, title, text));
        }
    }
    script(name, &rows)
}

fn script(name: &str, data: &impl Serialize) -> Vec<u8> {
    const USUAL_BYTES: usize = 40_000;
    let mut script = Vec::with_capacity(USUAL_BYTES);
    script.extend(format!("docsbuild.loaded(\"search/{name}\",").bytes());
    serde_json::to_writer(&mut script, data).expect("lists of strings and numbers are JSON");
    script.extend(b");\n");
    script
}
