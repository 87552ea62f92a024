//! Random edits to an open page. After each, the page must be what a fresh load gives, with the reader's choices kept.

use fastrand::Rng;

use super::preview::{Preview, paragraphs};

/// The paragraph that is being read, which no edit touches.
const READ: &str = "Being read.";

/// Loads the page in a frame, makes the given choices there, and returns the state of both pages.
const COMPARE: &str = r"
    const stateOf = (page) => {
      const copy = page.documentElement.cloneNode(true);
      // These depend on the scrolling and on time.
      copy.querySelectorAll('#docsbuild-findings, iframe, script[src*=revision]').forEach((it) => it.remove());
      copy.querySelectorAll('.page-outline a').forEach((it) => it.removeAttribute('aria-current'));
      const lines = [];
      for (const element of [copy, ...copy.querySelectorAll('*')]) {
        const attributes = element.getAttributeNames().sort().map((name) => `${name}=${element.getAttribute(name)}`);
        const children = [...element.childNodes].map((it) => it.nodeValue ?? it.nodeName).join('').trim();
        lines.push(`${element.nodeName} ${attributes} ${element.checked ?? ''}: ${children}`);
      }
      return lines;
    };
    const frame = Object.assign(document.createElement('iframe'), { src: location.href });
    frame.style.cssText = `position: fixed; top: 0; width: ${innerWidth}px; height: ${innerHeight}px; visibility: hidden`;
    return new Promise((done) => {
      frame.onload = () => {
        for (const it of frame.contentDocument.querySelectorAll('article :is(label, summary)')) {
          if (chosen.includes(it.textContent)) it.click();
        }
        const states = [stateOf(document), stateOf(frame.contentDocument)];
        frame.remove();
        done(states);
      };
      document.body.append(frame);
    });
";

#[derive(Clone)]
enum Block {
    Read,
    /// Markup with `@` where its words go.
    Text(&'static str, String),
    Dropdown {
        title: String,
        words: String,
        is_opened: bool,
    },
    Tabs {
        tabs: Vec<(String, String)>,
        chosen: Option<String>,
    },
}

const TEXTS: [&str; 10] = [
    "@",
    "## @",
    "- @\n- *same*",
    "```c\n// @\nint x;\n```",
    "`@` and [a link](last.md)",
    "| A | B |\n|--|--|\n| @ | $x^2$ |",
    ":::{note}\n@\n:::",
    "> @",
    "The same as elsewhere.",
    "---",
];

struct Author {
    rng: Rng,
    blocks: Vec<Block>,
}

impl Author {
    fn word(&mut self) -> String {
        (0..7).map(|_| self.rng.lowercase()).collect()
    }

    fn words(&mut self) -> String {
        Vec::from_iter((0..self.rng.usize(3..7)).map(|_| self.word())).join(" ")
    }

    fn new_block(&mut self) -> Block {
        match self.rng.usize(..4) {
            0 => Block::Dropdown { title: self.word(), words: self.words(), is_opened: false },
            1 => Block::Tabs { tabs: (0..3).map(|_| (self.word(), self.words())).collect(), chosen: None },
            _ => Block::Text(TEXTS[self.rng.usize(..TEXTS.len())], self.words()),
        }
    }

    /// `touched` keeps one save from changing a block beyond recognition.
    fn edit(&mut self, touched: &mut Vec<String>) {
        let (at, to) = (self.rng.usize(..self.blocks.len()), self.rng.usize(..self.blocks.len()));
        let (word, words, new) = (self.word(), self.words(), self.new_block());
        let is_touched = touched.contains(&markup(&self.blocks[at]));
        match (self.rng.usize(..7), &mut self.blocks[at]) {
            (0 | 1, _) | (_, Block::Read) => self.blocks.insert(to, new),
            (2, _) => drop(self.blocks.remove(at)),
            (3, _) => {
                let block = self.blocks.remove(at);
                self.blocks.insert(to, block);
            }
            _ if is_touched => {}
            (_, Block::Text(_, text)) => *text = format!("{text} {word}"),
            (4, Block::Dropdown { title, .. }) => *title = word,
            (_, Block::Dropdown { words: old, .. }) => *old = words,
            (4, Block::Tabs { tabs, chosen }) if tabs.len() > 2 => {
                let (title, _) = tabs.remove(to % tabs.len());
                chosen.take_if(|chosen| *chosen == title);
            }
            (5, Block::Tabs { tabs, .. }) => tabs.insert(1, (word, words)),
            (_, Block::Tabs { tabs, .. }) => tabs[0].1 += &format!(" {word}"),
        }
        touched.extend(self.blocks.get(at).map(markup));
    }

    /// Opens or closes a dropdown or chooses a tab, and returns the title to click.
    fn choose(&mut self) -> Option<String> {
        let at = self.rng.usize(..self.blocks.len());
        match &mut self.blocks[at] {
            Block::Dropdown { title, is_opened, .. } => {
                *is_opened = !*is_opened;
                Some(title.clone())
            }
            Block::Tabs { tabs, chosen } => Some(chosen.insert(tabs[self.rng.usize(..tabs.len())].0.clone()).clone()),
            Block::Read | Block::Text(..) => None,
        }
    }

    fn chosen(&self) -> Vec<&String> {
        let mut titles = Vec::new();
        for block in &self.blocks {
            match block {
                Block::Dropdown { title, is_opened: true, .. } | Block::Tabs { chosen: Some(title), .. } => {
                    titles.push(title)
                }
                _ => {}
            }
        }
        titles
    }

    /// The paragraphs at both ends leave room to scroll.
    fn page(&self, save: usize) -> String {
        let blocks: String = self.blocks.iter().map(markup).collect();
        format!("# Guide\n\n{}{blocks}{}Save {save}.\n", paragraphs("Top", 5), paragraphs("End", 30))
    }
}

fn markup(block: &Block) -> String {
    match block {
        Block::Read => format!("{READ}\n\n"),
        Block::Text(markup, words) => markup.replace('@', words) + "\n\n",
        Block::Dropdown { title, words, .. } => format!(":::{{dropdown}} {title}\n{words}\n:::\n\n"),
        Block::Tabs { tabs, .. } => {
            let items: String =
                tabs.iter().map(|(title, words)| format!(":::{{tab-item}} {title}\n{words}\n:::\n")).collect();
            format!("::::{{tab-set}}\n{items}::::\n\n")
        }
    }
}

#[test]
#[ignore = "needs a browser"]
fn a_patched_page_equals_a_fresh_load() {
    let number = |name, default| std::env::var(name).map_or(default, |text| text.parse::<usize>().unwrap());
    let (seed, saves) = (number("DOCSBUILD_FUZZ_SEED", 1), number("DOCSBUILD_FUZZ_PAGES", 30));
    let mut author = Author { rng: Rng::with_seed(seed as u64), blocks: Vec::new() };
    author.blocks = (0..16).map(|_| author.new_block()).collect();
    author.blocks.insert(8, Block::Read);
    let preview = Preview::of(&author.page(0), &[]);
    for save in 1..=saves {
        (0..3).filter_map(|_| author.choose()).for_each(|title| preview.choose(&title));
        let top = preview.scroll_to(READ);
        let (before, mut touched) = (author.page(save - 1), Vec::new());
        (0..author.rng.usize(1..5)).for_each(|_| author.edit(&mut touched));
        let after = author.page(save);
        preview.save(&after, &format!("Save {save}."));

        let what = format!("seed {seed}, save {save}, from:\n{before}\nto:\n{after}");
        assert!((preview.top_of(READ) - top).abs() < 1.5, "the text moved; {what}");
        let states = preview.browser.run(&format!("const chosen = {:?}; {COMPARE}", author.chosen()));
        let (patched, fresh) = (states[0].as_array().unwrap(), states[1].as_array().unwrap());
        assert_eq!(patched.iter().zip(fresh).find(|(patched, fresh)| patched != fresh), None, "{what}");
        assert_eq!(patched.len(), fresh.len(), "{what}");
    }
}
