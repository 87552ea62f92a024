//! What a save does to an open tab.

use std::fs;
use std::net::TcpListener;

use serde_json::{Value, json};

use super::webdriver::Browser;
use crate::support::{Project, Running, becomes};

const PANEL: &str = "document.querySelector('#docsbuild-findings')";
const CHOICES: &str = "return [...document.querySelectorAll('.tabs > :checked + label, article [open] > summary')].map((it) => it.textContent)";

/// `docs/guide.md` in a tab.
pub struct Preview {
    pub browser: Browser,
    pub server: Running,
    pub project: Project,
}

impl Preview {
    pub fn of(guide: &str, files: &[(&str, &str)]) -> Self {
        let project = Project::new(&[
            ("docs/index.md", "# Home\n\n```{toctree}\n:glob:\n\n**\n```\n"),
            ("docs/guide.md", guide),
            ("docs/last.md", "# Last\n\nAbout saucers.\n"),
        ]);
        files.iter().for_each(|(path, text)| project.write(path, text));
        let preview = Self { browser: Browser::start(), server: project.start(&["serve", "--port", "0"]), project };
        preview.open("guide.html");
        preview
    }

    pub fn open(&self, page: &str) {
        self.browser.open(&format!("http://{}/{page}", self.server.address()));
        self.browser.run("window.sameLoad = true");
    }

    /// Waits until the article has `text`.
    #[track_caller]
    pub fn save(&self, guide: &str, text: &str) {
        self.project.write("docs/guide.md", guide);
        self.browser.wait_for(&format!("sameLoad && document.querySelector('article').textContent.includes({text:?})"));
    }

    /// Clicks by script, so that nothing scrolls.
    pub fn choose(&self, title: &str) {
        self.browser.run(&format!(
            "[...document.querySelectorAll('article :is(label, summary)')].find((it) => it.textContent === {title:?}).click()"
        ));
    }

    /// How far down the window the first block with `text` is.
    pub fn top_of(&self, text: &str) -> f64 {
        self.browser.run(&format!("return {}.getBoundingClientRect().top", block_with(text))).as_f64().unwrap()
    }

    /// Leaves the block just under the bar.
    pub fn scroll_to(&self, text: &str) -> f64 {
        self.browser.run(&format!("scrollBy(0, {}.getBoundingClientRect().top - 62)", block_with(text)));
        self.top_of(text)
    }

    fn choices(&self) -> Value {
        self.browser.run(CHOICES)
    }

    #[track_caller]
    fn search_finds_saucers(&self) {
        self.browser.run("const box = document.querySelector('.search input'); box.value = ''; box.focus()");
        self.browser.press("saucers");
        self.browser.wait_for("document.querySelector('#search-results a').pathname === '/last.html'");
        self.browser.run("document.activeElement.blur()");
    }
}

fn block_with(text: &str) -> String {
    format!("[...document.querySelectorAll('article :is(p, h2)')].find((it) => it.textContent.includes({text:?}))")
}

fn tabs(titles: &[&str]) -> String {
    let items: String = titles.iter().map(|title| format!(":::{{tab-item}} {title}\nOn {title}.\n:::\n")).collect();
    format!("::::{{tab-set}}\n{items}::::\n\n")
}

fn dropdown(title: &str, body: &str) -> String {
    format!(":::{{dropdown}} {title}\n{body}\n:::\n\n")
}

pub fn paragraphs(word: &str, count: usize) -> String {
    (0..count).map(|number| format!("{word} {word}{number}.\n\n")).collect()
}

#[test]
#[ignore = "needs a browser"]
fn tabs_and_dropdowns_stay_as_the_reader_left_them() {
    let (first, second) = (dropdown("First", "One"), dropdown("Second", "Two of them"));
    let systems = tabs(&["Linux", "Windows"]);
    let preview = Preview::of(&format!("# Guide\n\n{systems}{first}{second}End"), &[]);
    preview.choose("Windows");
    preview.choose("Second");

    let above = tabs(&["C", "Rust"]) + &dropdown("Added", "New");
    preview.save(&format!("# Guide\n\n{above}{systems}{first}{second}End 1"), "End 1");
    assert_eq!(preview.choices(), json!(["C", "Windows", "Second"]));

    let (renamed, more) = (dropdown("Renamed", "Two of them"), tabs(&["macOS", "Linux", "Windows"]));
    preview.save(&format!("# Guide\n\n:::::{{note}}\n{renamed}{more}:::::\n\n{first}End 2"), "End 2");
    assert_eq!(preview.choices(), json!(["Renamed", "Windows"]));

    let (fewer, opened) = (tabs(&["macOS", "Linux"]), dropdown("First", ":open:\nOne"));
    preview.save(&format!("# Guide\n\n{fewer}{opened}End 3"), "End 3");
    assert_eq!(preview.choices(), json!(["macOS", "First"]));

    let selected = fewer.replace("Linux\nOn", "Linux\n:selected:\nOn");
    preview.save(&format!("---\nhtml_meta:\n  keywords: lid\n---\n# Guide\n\n{selected}{first}End 4"), "End 4");
    assert_eq!(preview.choices(), json!(["Linux"]));
    assert_eq!(preview.browser.run("return document.querySelector('meta[name=keywords]').content"), "lid");
}

#[test]
#[ignore = "needs a browser"]
fn the_text_being_read_stays_in_view() {
    let rest = format!("{}{}", dropdown("More", "Text"), paragraphs("Old", 90));
    let preview = Preview::of(&format!("# Guide\n\n{rest}"), &[]);
    preview.choose("More");
    let top = preview.scroll_to("Old40.");
    let longer = format!("# Guide\n\n{}{rest}End", paragraphs("New", 40));
    preview.save(&longer, "End");
    assert!((preview.top_of("Old40.") - top).abs() < 1.5);

    preview.project.write("docs/guide.md", "");
    preview.browser.wait_for("scrollY === 0");
    preview.save(&longer, "End");
    assert!((preview.top_of("Old40.") - top).abs() < 1.5);
    assert_eq!(preview.choices(), json!(["More"]));

    let listing =
        |added: usize| format!("# Guide\n\n```text\n{}{}```\n", "new\n".repeat(added), paragraphs("Line", 200));
    preview.save(&listing(0), "Line199");
    let bottom = "return Math.round(document.querySelector('pre').getBoundingClientRect().bottom / 4)";
    preview.browser.run("scrollTo(0, 3000)");
    let before = preview.browser.run(bottom).as_i64().unwrap();
    preview.save(&listing(30), "new");
    assert!((preview.browser.run(bottom).as_i64().unwrap() - before).abs() <= 1);
}

#[test]
#[ignore = "needs a browser"]
fn the_tab_follows_its_page_to_a_new_name() {
    let preview = Preview::of(&format!("# Guide\n\n{}[Last](last.md)", paragraphs("Old", 90)), &[]);
    let top = preview.scroll_to("Old40.");
    let is_at = |path: &str| {
        preview.browser.wait_for(&format!(
            "sameLoad && location.pathname === '{path}' && document.querySelector('article p a').pathname === '/last.html'"
        ));
        assert!((preview.top_of("Old40.") - top).abs() < 1.5);
        preview.search_finds_saucers();
        // Typing in the box may have scrolled the page.
        preview.scroll_to("Old40.");
    };
    preview.project.run(&["mv", "docs/guide.md", "docs/use/handbook.md"]).expect(0, &[]);
    is_at("/use/handbook.html");
    preview.project.run(&["mv", "docs/use/handbook.md", "docs/guide.md"]).expect(0, &[]);
    is_at("/guide.html");
    fs::rename(preview.project.path("docs/guide.md"), preview.project.path("docs/by-hand.md")).unwrap();
    is_at("/by-hand.html");
    assert!(preview.server.get("/guide.html").contains("404 Not Found"));
}

#[test]
#[ignore = "needs a browser"]
fn search_outlives_a_new_header_and_a_changed_script_runs() {
    let files = [("docs/docsbuild.toml", "html.js = [\"own.js\"]"), ("docs/own.js", "window.own = 1")];
    let Preview { browser, project, .. } = &Preview::of("# Guide\n", &files);
    browser.wait_for("own === 1");
    let header = include_str!("../../../templates/header.html");
    project.write("docs/_theme/header.html", format!("<div class=\"banner\">Beta</div><section>{header}</section>"));
    browser.wait_for("!!document.querySelector('section .search [role=combobox]')");
    browser.press("/saucers");
    browser.wait_for("document.querySelector('#search-results a').pathname === '/last.html'");
    project.write("docs/own.js", "window.own = 2");
    browser.wait_for("own === 2");
}

#[test]
#[ignore = "needs a browser"]
fn a_script_that_is_saved_while_its_page_loads_runs() {
    // The first script holds up its page until this listener has gone.
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let first_script = format!(
        "window.own = 1; const request = new XMLHttpRequest(); request.open('GET', 'http://{}/', false); request.send()",
        listener.local_addr().unwrap()
    );
    let project = Project::new(&[
        ("docs/index.md", "# Home\n"),
        ("docs/docsbuild.toml", "html.js = [\"own.js\"]"),
        ("docs/own.js", &first_script),
    ]);
    let script_file = project.path("docs/own.js");
    std::thread::spawn(move || {
        let _request = listener.accept().unwrap();
        fs::write(script_file, "window.own = 2").unwrap();
    });
    let (server, browser) = (project.start(&["serve", "--port", "0"]), Browser::start());
    browser.open(&format!("http://{}/", server.address()));
    browser.wait_for("own === 2");
}

#[test]
#[ignore = "needs a browser"]
fn a_style_sheet_that_hangs_holds_up_no_update() {
    // It takes connections and never answers.
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let preview = Preview::of("# Guide\n", &[]);
    let settings = format!("title = \"Styled\"\nhtml.css = [\"http://{}/a.css\"]", silent.local_addr().unwrap());
    preview.project.write("docs/docsbuild.toml", settings);
    preview.browser.wait_for("document.title.includes('Styled')");
    preview.save("# Guide\n\nLater", "Later");
}

#[test]
#[ignore = "needs a browser and git"]
fn the_revision_follows_a_switch_of_branch() {
    let project = Project::new(&[("docs/index.md", "# Home\n")]);
    let git = |arguments: &str| {
        let mut command = std::process::Command::new("git");
        command.args(["-c", "user.name=Test", "-c", "user.email=test@example.org"]).args(arguments.split(' '));
        assert!(command.current_dir(project.path("")).output().unwrap().status.success(), "git {arguments}");
    };
    ["init", "add .", "commit -m one", "tag v1", "commit --allow-empty -m two", "tag v2"].into_iter().for_each(git);
    let (server, browser) = (project.start(&["serve", "--port", "0"]), Browser::start());
    browser.open(&format!("http://{}/", server.address()));
    browser.wait_for("document.querySelector('.revision').textContent === 'Revision v2'");
    git("switch -c older v1");
    browser.wait_for("document.querySelector('.revision').textContent === 'Revision v1'");
}

#[test]
#[ignore = "needs a browser"]
fn the_panel_leads_with_this_page_and_stays_out_of_the_way() {
    let links: String = (0..230).map(|number| format!("[a](gone{number}.md)\n\n")).collect();
    let guide = format!("# Guide\n\n{}", paragraphs("Old", 60));
    let preview = Preview::of(&guide, &[("docs/early.md", &format!("# Early\n\n{links}"))]);
    let browser = &preview.browser;
    browser.wait_for(&format!("{PANEL}.innerText === '230 findings, none on this page' && !{PANEL}.open"));

    preview.save(&format!("{guide}[b](lost.md)"), "b");
    browser.wait_for(&format!("{PANEL}.open && {PANEL}.querySelector('li').innerText.includes('docs/guide.md')"));
    let last = format!("return {PANEL}.querySelector('li:last-child').textContent");
    assert_eq!(browser.run(&last), "and 31 more, which the terminal lists");
    browser.wait_for(&format!(
        "(scrollTo(0, 1e6), document.querySelector('.pager .next').getBoundingClientRect().bottom < {PANEL}.getBoundingClientRect().top)"
    ));

    browser.run(&format!("{PANEL}.querySelector('ul').scrollTop = 500"));
    preview.save(&format!("{guide}[b](lost.md) [c](also.md)"), "c");
    browser.wait_for(&format!("{PANEL}.innerText.startsWith('232 findings, 2 on this page')"));
    assert_eq!(browser.run(&format!("return Math.round({PANEL}.querySelector('ul').scrollTop)")), 500);

    browser.click("#docsbuild-findings summary");
    preview.open("early.html");
    browser.wait_for(&format!("{PANEL}.innerText === '232 findings, 230 on this page' && !{PANEL}.open"));
}

#[test]
#[ignore = "needs a browser"]
fn the_panel_tells_of_a_broken_template_and_a_stopped_server() {
    let Preview { browser, server, project } = Preview::of("# Guide\n", &[]);
    project.write("docs/_theme/footer.html", "{{ no.such }}");
    browser.wait_for(&format!("{PANEL}.innerText.includes('footer.html')"));
    let errors = server.log().matches("is wrong").count();
    project.write("docs/guide.md", "# Saved\n");
    assert!(becomes(|| server.log().matches("is wrong").count() > errors));
    browser.wait_for(&format!("{PANEL}.innerText.includes('footer.html') && document.title.startsWith('Guide')"));
    project.write("docs/_theme/footer.html", "Mended");
    browser.wait_for(&format!("{PANEL}.hidden && document.title.startsWith('Saved')"));

    let address = server.address();
    drop(server);
    browser.wait_for(&format!("{PANEL}.innerText.includes('The server has stopped')"));
    let _server = project.start(&["serve", "--port", address.split_once(':').unwrap().1]);
    browser.wait_for(&format!("{PANEL}.hidden"));
}
