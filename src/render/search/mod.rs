//! The search index, as scripts, since a page opened from `file://` may load nothing else.
//!
//! `index.js` says which shard holds which terms and which holds which passages' text, so a query
//! loads only a few small files. Shards are cut and named by their content, so that an edit
//! rewrites few of them.

mod passages;
mod postings;
mod spellings;
mod words;

use std::collections::BTreeMap;
use std::ops::Range;

use indicatif::ProgressBar;
use passages::{Passage, Rank};
use postings::{Place, Postings};
use rayon::prelude::*;
use serde::Serialize;
use words::Splitter;
use xxhash_rust::xxh3::xxh3_64;

use crate::document::Page;
use crate::progress;
use crate::render::summary;
use crate::site::{PageId, Site};
use crate::source::path::to_url;

const TERM_SHARD_BYTES: usize = 16_000;
const TEXT_SHARD_BYTES: usize = 32_000;
/// One page in so many starts a text shard whatever came before it.
const PAGES_PER_FIXED_CUT: u64 = 32;
/// Words past this point in a passage are found, but not shown in its excerpt.
const MAX_STORED_TEXT_BYTES: usize = 16_000;
/// The weights of a term in a title.
const IN_SYMBOL: u32 = 1;
const IN_LONG_TITLE: u32 = 2;
const IN_SHORT_TITLE: u32 = 3;
const SHORT_TITLE_WORDS: usize = 3;

pub struct Index {
    terms: Vec<(Box<str>, String)>,
    /// By file name.
    shards: BTreeMap<String, Shard>,
}

/// Which passages of which pages.
type Passages = Vec<(PageId, Range<usize>)>;

enum Shard {
    /// The directory, or a list of words.
    Ready(serde_json::Value),
    Terms(Range<usize>),
    /// Their text is as large as the site's, so it is not kept.
    Texts(Passages),
}

/// The index of a run of pages.
#[derive(Default)]
struct Part {
    postings: Postings,
    /// Each text shard's name and passages.
    texts: Vec<(String, Passages)>,
    /// For each page, twice the number of its passages, plus one if it ranks lower.
    pages: String,
}

impl Index {
    pub fn of(site: &Site) -> Self {
        let is_hidden = |page: PageId| {
            site.is_fragment(page) || ["nosearch", "no-search"].iter().any(|flag| site[page].document.has_flag(flag))
        };
        let pages: Vec<PageId> = site.page_ids().filter(|page| !is_hidden(*page)).collect();
        let runs: Vec<&[PageId]> = pages
            .chunk_by(|_, next| !xxh3_64(site[*next].name.as_bytes()).is_multiple_of(PAGES_PER_FIXED_CUT))
            .collect();
        // One part for each thread, since every further one repeats the site's vocabulary.
        let (share, mut taken) = (pages.len().div_ceil(rayon::current_num_threads()).max(1), 0);
        let shares = runs.chunk_by(|run, next| {
            taken += run.len();
            (taken - run.len() / 2) / share == (taken + next.len() / 2) / share
        });
        let bar = progress::bar("Indexing", pages.len());
        let parts: Vec<Part> = Vec::from_iter(shares).par_iter().map(|runs| Part::of(site, runs, &bar)).collect();

        let (mut lists, mut first_passage) = (Vec::new(), 0);
        for part in &parts {
            lists.extend(part.postings.lists().map(|list| (list, first_passage)));
            first_passage += part.postings.passages;
        }
        lists.par_sort_by_cached_key(|&(list, first_passage)| (leading_bytes(&list.term), &*list.term, first_passage));
        let merged = lists
            .par_chunk_by(|a, b| a.0.term == b.0.term)
            .map(|lists| (lists[0].0.term.clone(), postings::encode(lists)));
        let terms: Vec<_> = merged.collect();

        let (mut shards, mut term_shards, mut text_shards, mut start) = (BTreeMap::new(), Vec::new(), Vec::new(), 0);
        for shard in cut_terms(&terms) {
            let name = shard_name('t', &shard[0].0);
            shards.insert(format!("{name}.js"), Shard::Terms(start..start + shard.len()));
            let bytes: usize = shard.iter().map(|(term, postings)| stored_bytes(term, postings)).sum();
            term_shards.push((&shard[0].0, name, bytes.div_ceil(1000)));
            start += shard.len();
        }
        let pages: String = parts.iter().map(|part| part.pages.as_str()).collect();
        for (name, passages) in parts.into_iter().flat_map(|part| part.texts) {
            text_shards.push((passages.iter().map(|(_, range)| range.len()).sum::<usize>(), name.clone()));
            shards.insert(format!("{name}.js"), Shard::Texts(passages));
        }
        let mut spellings = BTreeMap::new();
        for (length, words) in spellings::by_length(&terms) {
            spellings.insert(length, words.iter().map(String::len).sum::<usize>().div_ceil(1000));
            shards.insert(format!("w{length}.js"), Shard::Ready(words.into()));
        }
        let directory =
            serde_json::json!({"terms": term_shards, "texts": text_shards, "spellings": spellings, "pages": pages});
        shards.insert("index.js".to_owned(), Shard::Ready(directory));
        Self { terms, shards }
    }

    pub fn file_names(&self) -> impl Iterator<Item = &String> {
        self.shards.keys()
    }

    pub fn file(&self, site: &Site, name: &str) -> Option<String> {
        Some(match self.shards.get(name)? {
            Shard::Ready(data) => script(name, data),
            Shard::Terms(range) => script(name, &&self.terms[range.clone()]),
            Shard::Texts(pages) => {
                // A row is a page's URL, an anchor, the page's title, the passage's title and its text.
                let rows = pages.iter().flat_map(|(page, range)| {
                    let page_title = summary::title(site, *page);
                    let passages = passages::of(site, *page, range.clone());
                    let page = &site[*page];
                    passages.into_iter().map(move |Passage { anchor, title, mut text, .. }| {
                        text.truncate(text.floor_char_boundary(MAX_STORED_TEXT_BYTES));
                        (to_url(&page.name), anchor, page_title, title, text)
                    })
                });
                script(name, &rows.collect::<Vec<_>>())
            }
        })
    }
}

impl Part {
    fn of(site: &Site, runs: &[&[PageId]], bar: &ProgressBar) -> Self {
        let (mut part, mut splitter) = (Self::default(), Splitter::default());
        for run in runs {
            bar.inc(run.len() as u64);
            let mut size = usize::MAX;
            for &id in *run {
                let page = &site[id];
                let passages = site.try_on_page("indexing", id, || passages::of(site, id, 0..usize::MAX));
                let passages = passages.unwrap_or_default();
                postings::push_number(&mut part.pages, passages.len() as u32 * 2 + u32::from(ranks_lower(page)));
                for (number, passage) in passages.iter().enumerate() {
                    if size > TEXT_SHARD_BYTES {
                        part.texts.push((shard_name('p', &format!("{} {number}", page.name)), Vec::new()));
                        size = 0;
                    }
                    size += passage.text.len().min(MAX_STORED_TEXT_BYTES)
                        + passage.title.len()
                        + page.name.len()
                        + page.title().len();
                    part.add_to_last_shard(id, number);
                    // The reference's paths are Doxygen's ids, and its titles are those of the sidebar.
                    if number == 0 && !page.document.is_api_reference {
                        part.add_other_names(site, id, &mut splitter);
                    }
                    part.add_terms(passage, &mut splitter);
                }
            }
        }
        part
    }

    fn add_to_last_shard(&mut self, page: PageId, passage: usize) {
        let Some((_, pages)) = self.texts.last_mut() else { return };
        match pages.last_mut() {
            Some((last, passages)) if *last == page => passages.end += 1,
            _ => pages.push((page, passage..passage + 1)),
        }
    }

    fn add_terms(&mut self, passage: &Passage, splitter: &mut Splitter) {
        let postings = &mut self.postings;
        let title = passage.title.as_str();
        // Under the term for a whole title, the weight says what kind of passage it is.
        postings.add(&splitter.whole_title(title), Place::Title(passage.rank as u32));
        let weight = if passage.rank == Rank::Symbol {
            for (at, separator) in title.match_indices("::").chain(title.match_indices('.')) {
                postings.add(&splitter.whole_title(&title[at + separator.len()..]), Place::Title(0));
            }
            IN_SYMBOL
        } else if title.split_whitespace().count() <= SHORT_TITLE_WORDS {
            IN_SHORT_TITLE
        } else {
            IN_LONG_TITLE
        };
        splitter.split(title, &mut |term| postings.add(term, Place::Title(weight)));
        splitter.split(&passage.text, &mut |term| postings.add(term, Place::Text));
        postings.end_passage();
    }

    /// The top of a page is also found by its path, its title in the sidebar and its `<meta>` tags.
    fn add_other_names(&mut self, site: &Site, id: PageId, splitter: &mut Splitter) {
        let page = &site[id];
        let mut add = |text: &str, place| splitter.split(text, &mut |term| self.postings.add(term, place));
        // Spaces keep a path from counting as an exact match of a name.
        let path = page.name.trim_end_matches("index").replace(['_', '-', '.'], " ");
        add(&path, Place::Title(IN_SYMBOL));
        if let Some(node) = site.navigation.node_of(id) {
            add(&site.navigation[node].title, Place::Title(IN_LONG_TITLE));
        }
        for (key, content) in &page.document.html_meta {
            if key.starts_with("description") || key.starts_with("keywords") {
                add(content, Place::Text);
            }
        }
    }
}

/// A change log names every feature and explains none. The reference's pages for files and classes are
/// many and repeat their words, and would crowd out the guides and topics.
fn ranks_lower(page: &Page) -> bool {
    let is_named_by_code = page.title().contains(['_', '.', ':', '/']) && !page.title().contains(' ');
    if page.document.is_api_reference && is_named_by_code {
        return true;
    }
    let letters = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphabetic(), "");
    let names = [letters(&page.name), letters(page.title())];
    names.iter().any(|name| name.contains("changelog") || name.contains("releasenotes"))
}

/// Orders most terms without a look at their text, which lies all over memory.
fn leading_bytes(term: &str) -> u64 {
    term.bytes().chain([0; 8]).take(8).fold(0, |key, byte| key << 8 | u64::from(byte))
}

/// Prefers to cut between initials, where a change in size moves no other cut.
fn cut_terms(terms: &[(Box<str>, String)]) -> impl Iterator<Item = &[(Box<str>, String)]> {
    let mut size = 0;
    terms.chunk_by(move |(term, postings), (next, next_postings)| {
        size += stored_bytes(term, postings);
        let limit = if term.chars().next() == next.chars().next() { TERM_SHARD_BYTES } else { TERM_SHARD_BYTES / 4 };
        let continues = size + next_postings.len() < limit;
        size = if continues { size } else { 0 };
        continues
    })
}

/// With the quotes, commas and brackets of JSON.
fn stored_bytes(term: &str, postings: &str) -> usize {
    term.len() + postings.len() + 8
}

fn shard_name(kind: char, first: &str) -> String {
    format!("{kind}{:010x}", xxh3_64(first.as_bytes()) >> 24)
}

fn script(name: &str, data: &impl Serialize) -> String {
    format!("docsbuild.loaded(\"search/{name}\",{});\n", serde_json::to_string(data).unwrap_or_default())
}
