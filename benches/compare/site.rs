//! Writes one seeded manual of any size, laid out for each tool.
//!
//! A page is about 7 KB: six sections, three listings, a table, a list and four links. No two
//! pages or listings are alike, so no tool gains by caching.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use anyhow::Result;
use fastrand::Rng;

use crate::tools::Tool;

const NOUNS: [&str; 16] = [
    "pump", "valve", "boiler", "gauge", "filter", "timer", "sensor", "spout", "relay", "tank", "lid", "coil", "dial",
    "flow", "heat", "steam",
];
const SOUNDS: [&str; 18] =
    ["ka", "lem", "o", "tri", "sa", "vi", "dor", "pe", "nu", "ash", "mi", "gal", "ut", "re", "zo", "en", "fi", "bro"];
const VOCABULARY: usize = 20_000;

#[derive(Clone, Copy, PartialEq)]
pub struct Shape {
    pub pages: usize,
    /// How many pages an index lists.
    pub fanout: usize,
}

impl Shape {
    fn children(self, page: usize) -> std::ops::Range<usize> {
        (page * self.fanout + 1).min(self.pages)..((page + 1) * self.fanout + 1).min(self.pages)
    }

    fn folder(self, page: usize) -> String {
        match page.checked_sub(1).map(|before| before / self.fanout) {
            None => String::new(),
            Some(parent) if self.children(page).is_empty() => self.folder(parent),
            Some(parent) => format!("{}part-{page}/", self.folder(parent)),
        }
    }

    /// Without a suffix.
    pub fn name(self, page: usize) -> String {
        let file = if self.children(page).is_empty() { format!("topic-{page}") } else { "index".into() };
        self.folder(page) + &file
    }

    fn link(self, from: usize, to: usize) -> String {
        "../".repeat(self.folder(from).matches('/').count()) + &self.name(to)
    }

    fn summary(self, page: usize, depth: usize) -> String {
        let entry = |child| {
            format!("{}- [{child}]({}.md)\n{}", "  ".repeat(depth), self.name(child), self.summary(child, depth + 1))
        };
        self.children(page).map(entry).collect()
    }
}

pub fn write(folder: &Path, shape: Shape, tool: Tool) -> Result<()> {
    let put = |name: &str, text: &str| {
        let file = folder.join(name);
        file.parent().map(fs::create_dir_all).transpose().and_then(|_| fs::write(file, text))
    };
    let mut author = Author::new();
    let first_leaf = (0..shape.pages).find(|page| shape.children(*page).is_empty()).unwrap_or(0);
    for page in 0..shape.pages {
        let title = format!("{} {page}", author.words(2));
        let links = [(); 4].map(|()| shape.link(page, author.random.usize(first_leaf..shape.pages)));
        let mut text = format!("# {title}\n\n{}", author.body(&links)?);
        let mut name = shape.name(page);
        match tool {
            Tool::Docsbuild | Tool::Sphinx if page < first_leaf => {
                let entries: String = shape.children(page).map(|child| format!("/{}\n", shape.name(child))).collect();
                write!(text, "\n```{{toctree}}\n:maxdepth: 1\n\n{entries}```\n")?;
            }
            Tool::Hugo => (text, name) = (format!("---\ntitle: {title}\n---\n{text}"), name.replace("index", "_index")),
            _ => {}
        }
        put(&format!("{}{name}.md", tool.page_folder()), &text)?;
    }
    match tool {
        Tool::Docsbuild => {}
        Tool::Sphinx => put("conf.py", "extensions = ['myst_parser']\nmyst_heading_anchors = 2\n")?,
        Tool::Mdbook => put("src/SUMMARY.md", &format!("[Home](index.md)\n\n{}", shape.summary(0, 0)))?,
        Tool::Hugo => {
            put("hugo.toml", include_str!("hugo.toml"))?;
            put("layouts/all.html", include_str!("hugo.html"))?;
        }
    }
    Ok(())
}

struct Author {
    random: Rng,
    vocabulary: Vec<String>,
}

impl Author {
    fn new() -> Self {
        let mut random = Rng::with_seed(1);
        let coined = (0..VOCABULARY)
            .map(|_| (0..random.usize(2..=4)).map(|_| SOUNDS[random.usize(..SOUNDS.len())]).collect::<String>());
        let common = ["the", "of", "a", "to", "and", "in", "is", "it"].into_iter().chain(NOUNS).map(String::from);
        let vocabulary = common.chain(coined).collect();
        Self { random, vocabulary }
    }

    /// A word is about as rare as its rank is high, as in real prose.
    fn words(&mut self, count: usize) -> String {
        let word = |_| self.vocabulary[(VOCABULARY as f64).powf(self.random.f64()) as usize - 1].as_str();
        (0..count).map(word).collect::<Vec<_>>().join(" ")
    }

    fn name(&mut self) -> String {
        let [first, second] = [(); 2].map(|()| NOUNS[self.random.usize(..NOUNS.len())]);
        format!("urn_{first}_{second}_{}", self.random.u16(..1000))
    }

    fn lines(&mut self, count: usize, line: fn(&mut Self, usize) -> String) -> String {
        (0..count).map(|number| line(self, number) + "\n").collect()
    }

    fn body(&mut self, links: &[String]) -> Result<String> {
        let calls = self.lines(5, |it, n| {
            format!(
                "  if (int code = {}(handle, &slots[{n}], 512); code < 0)\n    return report(code, \"{}\");  // {}",
                it.name(),
                it.words(4),
                it.words(3)
            )
        });
        let commands = self.lines(4, |it, n| format!("{} --jobs {n} --log \"$HOME/{}\" | sort", it.name(), it.name()));
        let statements = self.lines(5, |it, n| format!("    {} = session.read(\"{}\", {n})", it.name(), it.name()));
        let rows = self.lines(6, |it, n| format!("| `{}` | {n} | {} |", it.name(), it.words(7)));
        let extras = [
            format!(
                "```cpp\n#include <urn/{}.h>\n\nint {}(handle_t handle, size_t* slots) {{\n{calls}  return 0;\n}}\n```\n",
                self.name(),
                self.name()
            ),
            format!("```bash\n{commands}```\n"),
            format!("| Name | Default | Effect |\n| --- | --- | --- |\n{rows}"),
            format!("```python\ndef {}(session):\n{statements}    return session\n```\n", self.name()),
            self.lines(5, |it, _| format!("- {}", it.words(9))),
            links.iter().map(|link| format!("- [{}]({link}.md#summary)\n", self.words(3))).collect(),
        ];
        let mut body = String::new();
        for (number, extra) in extras.iter().enumerate() {
            let heading = if number == 0 { "Summary".into() } else { format!("{} {number}", self.words(3)) };
            let prose = self.lines(2, |it, _| {
                format!(
                    "{} `{}` {}.\n{} *{}* {}.\n",
                    it.words(15),
                    it.name(),
                    it.words(12),
                    it.words(13),
                    it.words(2),
                    it.words(14)
                )
            });
            write!(body, "## {heading}\n\n{prose}{extra}\n")?;
        }
        Ok(body)
    }
}
