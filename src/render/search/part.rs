//! Indexes some of the site's pages, as one thread does.

use indicatif::ProgressBar;

use super::passages::{self, Passage, Rank};
use super::postings::{Collector, Place, Postings};
use super::words::Splitter;
use super::{MAX_STORED_TEXT_BYTES, TextShard, numbers, shard_name};
use crate::document::Page;
use crate::site::{PageId, Site};

const TEXT_SHARD_BYTES: usize = 32_000;
/// The weights of a term in a title.
const IN_SYMBOL: u8 = 1;
const IN_LONG_TITLE: u8 = 2;
const IN_SHORT_TITLE: u8 = 3;
const SHORT_TITLE_WORDS: usize = 3;

pub struct Part {
    pub postings: Postings,
    pub text_shards: Vec<TextShard>,
    /// A number for each page: twice the number of its passages, plus one if it ranks lower.
    pub pages: String,
}

impl Part {
    /// Each run of pages starts a text shard.
    pub fn of(site: &Site, runs: &[&[PageId]], bar: &ProgressBar) -> Self {
        let mut indexer = Indexer::default();
        for run in runs {
            bar.inc(run.len() as u64);
            indexer.is_shard_full = true;
            for &page in *run {
                indexer.add_page(site, page);
            }
        }
        Self { postings: indexer.collector.finish(), text_shards: indexer.text_shards, pages: indexer.pages }
    }
}

#[derive(Default)]
struct Indexer {
    splitter: Splitter,
    collector: Collector,
    text_shards: Vec<TextShard>,
    /// About how large the last text shard is.
    shard_bytes: usize,
    is_shard_full: bool,
    pages: String,
}

impl Indexer {
    fn add_page(&mut self, site: &Site, id: PageId) {
        let page = &site[id];
        let passages = site.try_on_page("indexing", id, || passages::of(site, id, 0..usize::MAX)).unwrap_or_default();
        self.pages.extend(numbers::digits(passages.len() as u32 * 2 + u32::from(ranks_lower(page))).map(char::from));
        for (number, passage) in passages.iter().enumerate() {
            self.add_to_text_shard(id, page, number, passage);
            // The reference's paths are Doxygen's ids, and its titles are those of the sidebar.
            if number == 0 && !page.document.is_api_reference {
                self.add_other_names(site, id);
            }
            self.add_terms(passage);
        }
    }

    fn add_to_text_shard(&mut self, id: PageId, page: &Page, number: usize, passage: &Passage) {
        if self.is_shard_full {
            let name = shard_name('p', &format!("{} {number}", page.name));
            self.text_shards.push(TextShard { name, passages: Vec::new() });
            self.shard_bytes = 0;
        }
        let text_bytes = passage.text.len().min(MAX_STORED_TEXT_BYTES);
        self.shard_bytes += text_bytes + passage.title.len() + page.name.len() + page.title().len();
        self.is_shard_full = self.shard_bytes > TEXT_SHARD_BYTES;

        let Some(shard) = self.text_shards.last_mut() else { return };
        match shard.passages.last_mut() {
            Some((last_page, numbers)) if *last_page == id => numbers.end += 1,
            _ => shard.passages.push((id, number..number + 1)),
        }
    }

    fn add_terms(&mut self, passage: &Passage) {
        let title = passage.title.as_str();
        // Under the term for a whole title, the weight says what kind of passage it is.
        self.collector.add(&self.splitter.whole_title(title), Place::Title(passage.rank as u8));
        if passage.rank == Rank::Symbol {
            for (at, separator) in title.match_indices("::").chain(title.match_indices('.')) {
                let without_scope = &title[at + separator.len()..];
                self.collector.add(&self.splitter.whole_title(without_scope), Place::Title(0));
            }
        }
        let weight = if passage.rank == Rank::Symbol {
            IN_SYMBOL
        } else if title.split_whitespace().count() <= SHORT_TITLE_WORDS {
            IN_SHORT_TITLE
        } else {
            IN_LONG_TITLE
        };
        self.add_words(title, Place::Title(weight));
        self.add_words(&passage.text, Place::Text);
        self.collector.end_passage();
    }

    /// The top of a page is also found by its path, its title in the sidebar and its `<meta>` tags.
    fn add_other_names(&mut self, site: &Site, id: PageId) {
        let page = &site[id];
        // Spaces keep a path from counting as an exact match of a name.
        let path = page.name.trim_end_matches("index").replace(['_', '-', '.'], " ");
        self.add_words(&path, Place::Title(IN_SYMBOL));
        if let Some(node) = site.navigation.node_of(id) {
            self.add_words(&site.navigation[node].title, Place::Title(IN_LONG_TITLE));
        }
        for (key, content) in &page.document.html_meta {
            if key.starts_with("description") || key.starts_with("keywords") {
                self.add_words(content, Place::Text);
            }
        }
    }

    fn add_words(&mut self, text: &str, place: Place) {
        self.splitter.split(text, &mut |term| self.collector.add(term, place));
    }
}

/// A change log names every feature and explains none. The reference's pages for files and classes are
/// many and repeat their words, and would crowd out the guides and topics.
fn ranks_lower(page: &Page) -> bool {
    let is_named_by_code = page.title().contains(['_', '.', ':', '/']) && !page.title().contains(' ');
    if page.document.is_api_reference && is_named_by_code {
        return true;
    }
    names_a_change_log(&page.name) || names_a_change_log(page.title())
}

fn names_a_change_log(name: &str) -> bool {
    let letters = name.to_lowercase().replace(|c: char| !c.is_alphabetic(), "");
    letters.contains("changelog") || letters.contains("releasenotes")
}
