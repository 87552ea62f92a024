//! Small documents that find out which images and characters Typst cannot show. For the book itself
//! it names only the first bad image, and no missing character.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use super::Book;
use super::syntax::string;
use crate::diagnostic::{Code, Diagnostic};
use crate::site::Site;

/// The file to write a probe to, beside the book.
pub const PROBE_FILE: &str = "probe.typ";
/// The built-in fonts have all the letters before this, and the book's template replaces these emoji.
const FIRST_RARE: char = '\u{180}';
const REPLACED: &str = "✅✔❌❎⚠";
/// How many of a page's missing characters its finding shows.
const MAX_QUOTED: usize = 8;

impl Book {
    /// Typst goes on after an error within `context`, so it names every image that it refuses.
    pub fn image_probe(&self) -> String {
        self.images.keys().map(|name| format!("#context {{ let _ = measure(image(\"{name}\")) }}\n")).collect()
    }

    /// The image at a place that Typst names, `FILE:LINE:COLUMN`: its own file, or the line that loads it.
    pub fn image_at(&self, place: &str) -> Option<&PathBuf> {
        if let Some(index) = line_index(place, PROBE_FILE) {
            return self.images.values().nth(index);
        }
        let name = match line_index(place, super::MAIN_FILE) {
            Some(index) => self.source.lines().nth(index)?.strip_prefix("image(\"")?.split('"').next()?,
            None => place.split(':').next()?,
        };
        self.images.get(&name.replace('\\', "/"))
    }

    /// One character a line. For an archival PDF, Typst names each that no font has.
    /// `None` if the book has only the usual ones.
    pub fn character_probe(&self) -> Option<String> {
        let lines: String =
            self.all_rare_characters().iter().map(|c| format!("#{}#parbreak()\n", string(&c.to_string()))).collect();
        if lines.is_empty() { None } else { Some(lines) }
    }

    /// One finding for each page that has a character which the probe's `errors` name.
    pub fn missing_characters(&self, site: &Site, errors: &str) -> Vec<Diagnostic> {
        let rare = self.all_rare_characters();
        let errors = errors.lines().filter(|error| error.contains("could not be displayed"));
        let missing: BTreeSet<char> =
            errors.filter_map(|error| rare.get(line_index(error, PROBE_FILE)?)).copied().collect();
        let mut findings = Vec::new();
        for (page, characters) in &self.characters {
            let lost: Vec<char> = characters.intersection(&missing).copied().collect();
            if lost.is_empty() {
                continue;
            }
            let source = &site[*page].source;
            let written = source.text.char_indices().find(|(_, c)| missing.contains(c) && characters.contains(c));
            let span = written.map_or_else(|| source.first_line(), |(at, c)| source.span(at..at + c.len_utf8()));
            let quoted: String = lost.iter().take(MAX_QUOTED).collect();
            let more = if lost.len() > MAX_QUOTED { " and others" } else { "" };
            let message = format!("no font has `{quoted}`{more}, so the PDF shows an empty box");
            let help = "install a font that has it, such as one of Noto's, or name its folder in TYPST_FONT_PATHS";
            findings.push(Diagnostic::new(Code::UnsupportedContent, span, message, help));
        }
        findings
    }

    fn all_rare_characters(&self) -> Vec<char> {
        let all: BTreeSet<char> = self.characters.values().flatten().copied().collect();
        all.into_iter().collect()
    }
}

/// By page.
pub type Characters = BTreeMap<crate::site::PageId, BTreeSet<char>>;

/// Those of `text` that a font may lack.
pub fn rare_characters(text: &str) -> BTreeSet<char> {
    text.chars().filter(|c| *c >= FIRST_RARE && !REPLACED.contains(*c)).collect()
}

/// Counted from 0, if `place` is in `file`.
fn line_index(place: &str, file: &str) -> Option<usize> {
    let number: usize = place.strip_prefix(file)?.strip_prefix(':')?.split(':').next()?.parse().ok()?;
    number.checked_sub(1)
}
