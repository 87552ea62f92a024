//! The search index, as scripts, since a page opened from `file://` may load nothing else.
//!
//! `index.js` says which shard holds which terms and which holds which passages' text, so a query
//! loads only a few small files. Shards are cut and named by their content, so that an edit
//! rewrites few of them.

mod passages;
mod words;

use std::collections::BTreeMap;

use passages::Passage;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::Serialize;
use words::Splitter;
use xxhash_rust::xxh3::xxh3_64;

use crate::document::Page;
use crate::site::Site;
use crate::source::path::to_url;

const TERM_SHARD_BYTES: usize = 24_000;
const TEXT_SHARD_BYTES: usize = 32_000;
/// One page in so many starts a text shard whatever came before it.
const PAGES_PER_FIXED_CUT: u64 = 32;
/// Words past this point in a passage are found, but not shown in its excerpt.
const MAX_STORED_TEXT_BYTES: usize = 16_000;

const MENTIONED: u32 = 0;
const DISCUSSED: u32 = 1;
const IN_HEADING: u32 = 2;
const IN_TITLE: u32 = 3;
/// A posting is a passage's number times this, plus the weight of the term in it.
const WEIGHTS: u32 = 4;

/// The index of a run of pages, with its passages numbered from 0.
#[derive(Default)]
struct Part {
    postings: FxHashMap<Box<str>, Vec<u32>>,
    /// The name, the script and the number of passages of each text shard.
    texts: Vec<(String, String, u32)>,
    passages: u32,
}

/// Each file by its name in the search folder.
pub fn files(site: &Site) -> BTreeMap<String, String> {
    let is_searched = |page: &&Page| !page.document.has_flag("nosearch") && !page.document.has_flag("no-search");
    let pages: Vec<&Page> =
        site.page_ids().filter(|page| !site.is_fragment(*page)).map(|page| &site[page]).filter(is_searched).collect();
    let runs: Vec<&[&Page]> =
        pages.chunk_by(|_, next| !xxh3_64(next.name.as_bytes()).is_multiple_of(PAGES_PER_FIXED_CUT)).collect();
    let parts: Vec<Part> =
        runs.par_chunks(runs.len().div_ceil(rayon::current_num_threads()).max(1)).map(Part::of).collect();

    let mut lists: Vec<(&str, u32, &[u32])> = Vec::new();
    let mut first_passage = 0;
    for part in &parts {
        lists.extend(part.postings.iter().map(|(term, postings)| (&**term, first_passage, &postings[..])));
        first_passage += part.passages;
    }
    lists.par_sort_unstable_by_key(|(term, first_passage, _)| (*term, *first_passage));
    let terms: Vec<(&str, String)> =
        lists.par_chunk_by(|a, b| a.0 == b.0).map(|lists| (lists[0].0, encode(lists))).collect();

    let mut files = BTreeMap::new();
    let mut term_shards = Vec::new();
    for shard in cut_terms(&terms) {
        let name = shard_name('t', shard[0].0);
        files.insert(format!("{name}.js"), script(&name, &shard));
        term_shards.push((shard[0].0.to_owned(), name));
    }
    let mut text_shards = Vec::new();
    for (name, script, count) in parts.into_iter().flat_map(|part| part.texts) {
        files.insert(format!("{name}.js"), script);
        text_shards.push((count, name));
    }
    files.insert(
        "index.js".to_owned(),
        script("index", &serde_json::json!({"terms": term_shards, "texts": text_shards})),
    );
    files
}

impl Part {
    fn of(runs: &[&[&Page]]) -> Self {
        let (mut part, mut splitter) = (Self::default(), Splitter::default());
        for run in runs {
            let (mut shard, mut size) = (Vec::new(), 0);
            for page in *run {
                for mut passage in passages::of(page) {
                    part.add_terms(&passage, &mut splitter);
                    passage.text.truncate(passage.text.floor_char_boundary(MAX_STORED_TEXT_BYTES));
                    size += passage.text.len() + passage.title.len() + page.name.len() + page.title().len();
                    shard.push((
                        to_url(&page.name).into_owned(),
                        passage.anchor,
                        page.title(),
                        passage.title,
                        passage.text,
                    ));
                    if size > TEXT_SHARD_BYTES {
                        part.add_texts(&std::mem::take(&mut shard));
                        size = 0;
                    }
                }
            }
            part.add_texts(&shard);
        }
        part
    }

    fn add_terms(&mut self, passage: &Passage, splitter: &mut Splitter) {
        let title_weight = if passage.rank == passages::Rank::Section { IN_HEADING } else { IN_TITLE };
        self.post(&splitter.whole_title(&passage.title), passage.rank as u32);
        splitter.split(&passage.title, &mut |term| self.post(term, title_weight));
        splitter.split(&passage.text, &mut |term| self.post(term, MENTIONED));
        self.passages += 1;
    }

    fn post(&mut self, term: &str, weight: u32) {
        let base = self.passages * WEIGHTS;
        let Some(postings) = self.postings.get_mut(term) else {
            return drop(self.postings.insert(term.into(), vec![base + weight]));
        };
        match postings.last_mut() {
            Some(last) if *last >= base => *last = (*last).max(base + weight.max(DISCUSSED)),
            _ => postings.push(base + weight),
        }
    }

    /// A row is a page's URL, an anchor, the page's title, the passage's title and its text.
    fn add_texts(&mut self, rows: &[(String, &str, &str, String, String)]) {
        if let Some((url, anchor, ..)) = rows.first() {
            let name = shard_name('p', &format!("{url}#{anchor}"));
            self.texts.push((name.clone(), script(&name, &rows), rows.len() as u32));
        }
    }
}

/// Each posting as its distance from the passage before, in digits of five bits from low to high.
/// The characters from `(` end a number and those from `^` do not; JSON escapes none of them.
fn encode(lists: &[(&str, u32, &[u32])]) -> String {
    let (mut encoded, mut previous) = (String::new(), 0);
    for posting in lists
        .iter()
        .flat_map(|(_, first_passage, postings)| postings.iter().map(move |posting| posting + first_passage * WEIGHTS))
    {
        let mut rest = posting - previous;
        previous = posting - posting % WEIGHTS;
        while rest >= 32 {
            encoded.push(char::from(b'^' + (rest % 32) as u8));
            rest /= 32;
        }
        encoded.push(char::from(b'(' + rest as u8));
    }
    encoded
}

/// Prefers to cut between initials, where a change in size moves no other cut.
fn cut_terms<'t>(terms: &'t [(&'t str, String)]) -> impl Iterator<Item = &'t [(&'t str, String)]> {
    let mut size = 0;
    terms.chunk_by(move |(term, postings), (next, next_postings)| {
        size += term.len() + postings.len() + 8;
        let limit = if term.chars().next() == next.chars().next() { TERM_SHARD_BYTES } else { TERM_SHARD_BYTES / 4 };
        let continues = size + next_postings.len() < limit;
        size = if continues { size } else { 0 };
        continues
    })
}

fn shard_name(kind: char, first: &str) -> String {
    format!("{kind}{:012x}", xxh3_64(first.as_bytes()) >> 16)
}

fn script(name: &str, data: &impl Serialize) -> String {
    format!("docsbuild.loaded(\"search/{name}.js\",{});\n", serde_json::to_string(data).unwrap_or_default())
}
