//! The theme's behaviour: Copy, the two colour schemes, links into hidden places, and phones.

use serde_json::{Value, json};

use super::built;
use super::webdriver::Browser;
use crate::support::Project;

const PICTURE: &str = "<svg xmlns='http://www.w3.org/2000/svg' width='40' height='40'><path d='M0 0h9v9z'/></svg>";

fn filler() -> String {
    "A paragraph to scroll past.\n\n".repeat(60)
}

/// What `expression` gives for each element `it` that `selector` finds.
fn each(browser: &Browser, selector: &str, expression: &str) -> Value {
    browser.run(&format!("return [...document.querySelectorAll({selector:?})].map((it) => {expression})"))
}

#[test]
#[ignore = "needs a browser"]
fn copy_keeps_comments_and_works_without_the_clipboard_api() {
    let project = Project::new(&[("docs/index.md", "# Home\n\n```console\n# by name\nEVENTS = a b\n```\n")]);
    let browser = built(&project, "index.html");
    browser.emulate(390, "light");
    assert_eq!(each(&browser, ".copy", "getComputedStyle(it).opacity"), json!(["1"]));
    browser.run(
        "document.head.append(Object.assign(document.createElement('script'), { text: \
         `Object.defineProperty(navigator, 'clipboard', {}); \
          addEventListener('copy', (event) => (document.body.dataset.copied = event.clipboardData.getData('text/plain')))` }))",
    );
    browser.click(".copy");
    browser.wait_for("document.body.dataset.copied === '# by name\\nEVENTS = a b'");
}

#[test]
#[ignore = "needs a browser"]
fn pictures_and_logos_follow_the_scheme() {
    let page = "# Home\n\n![plain](a.svg)\n\n```{figure} a.svg\n:class: only-dark\n:alt: dark\n\nDark\n```\n\n\
                ```{image} a.svg\n:class: only-light\n:alt: light\n```\n";
    let project = Project::new(&[
        ("docs/index.md", page),
        ("docs/a.svg", PICTURE),
        ("docs/b.svg", PICTURE),
        ("docs/docsbuild.toml", "[html]\nlogo = \"a.svg\"\nlogo-dark = \"b.svg\"\n"),
    ]);
    let browser = built(&project, "index.html");
    let shown = || each(&browser, "img, figcaption", "it.checkVisibility({ visibilityProperty: true })");
    // The two logos, the plain picture, the dark one with its caption, and the light one.
    let (light, dark) = (json!([true, false, true, false, false, true]), json!([false, true, true, true, true, false]));
    for (system, at_first, when_switched) in [("light", &light, &dark), ("dark", &dark, &light)] {
        browser.emulate(1280, system);
        assert_eq!(&shown(), at_first, "{system}");
        browser.click(".scheme");
        assert_eq!(&shown(), when_switched, "{system}");
        browser.click(".scheme");
    }
    let backgrounds = each(&browser, "[alt=plain], [alt=dark]", "getComputedStyle(it).backgroundColor");
    assert_eq!(backgrounds, json!(["rgb(244, 245, 247)", "rgba(0, 0, 0, 0)"]));
}

#[test]
#[ignore = "needs a browser"]
fn links_open_what_hides_their_target_and_back_keeps_the_place() {
    let filler = filler();
    let page = format!(
        "# Home\n\n[Dropdown](#details) [Tab](#inner)\n\n{filler}```{{dropdown}} Details\n:name: details\n\n{filler}[Away](p100.md)\n```\n\n\
         ::::{{tab-set}}\n:::{{tab-item}} A\nA\n:::\n:::{{tab-item}} B\n(inner)=\nB\n:::\n::::\n\n\
         ```{{toctree}}\n:glob:\n:hidden:\n\np*\n```\n"
    );
    let project = Project::new(&[("docs/index.md", &page)]);
    (100..160).for_each(|number| project.write(&format!("docs/p{number}.md"), "# Page\n"));
    let browser = built(&project, "index.html");
    for _ in 0..2 {
        browser.click("[href='#inner']");
        browser.wait_for("document.querySelector('#inner').checkVisibility()");
        browser.click("label[for='tabs-1-0']");
        browser.run("scrollTo(0, 0)");
    }
    browser.click("[href='#details']");
    browser.wait_for("document.querySelector('.dropdown').open");

    // Without a hash, nothing but the memory of the place opens the dropdown. An `unload` listener
    // keeps the page out of the cache that would bring it back whole.
    browser.run(
        "history.replaceState(null, '', 'index.html'); addEventListener('unload', () => {}); \
         document.querySelector('.site-nav').scrollTop = 300; document.querySelector('.dropdown a').scrollIntoView({ block: 'center' })",
    );
    let top = browser.run("return scrollY");
    browser.click(".dropdown a");
    browser.wait_for("document.title.startsWith('Page')");
    browser.back();
    browser.wait_for(&format!(
        "document.querySelector('.dropdown').open && Math.abs(scrollY - {top}) < 2 && document.querySelector('.site-nav').scrollTop === 300"
    ));
}

#[test]
#[ignore = "needs a browser"]
fn a_branch_stays_open_only_if_the_reader_opened_it() {
    let project = Project::new(&[("docs/index.md", "# Home\n\n```{toctree}\na\nb\nc\n```\n")]);
    for name in ["a", "b", "c"] {
        project.write(&format!("docs/{name}.md"), format!("# {name}\n\n```{{toctree}}\n{name}1\n```\n"));
        project.write(&format!("docs/{name}1.md"), "# Inner\n");
    }
    let browser = built(&project, "a.html");
    browser.click(".site-nav [href='b.html']");
    browser.wait_for("document.readyState === 'complete' && document.title.startsWith('b')");
    assert_eq!(each(&browser, ".site-nav details", "it.open"), json!([false, true, false]));
}

#[test]
#[ignore = "needs a browser"]
fn a_phone_has_an_outline_and_its_drawers_swallow_the_closing_tap() {
    let filler = filler();
    let page = format!(
        "# Home\n\n<a id='edge' href='other.html' style='float: right'>Go</a>\n\nText[^a].\n\n{filler}## Later\n\n{filler}Again[^a].\n\n\
         [^a]: A note.\n\n```{{toctree}}\nother\n```\n"
    );
    let project = Project::new(&[("docs/index.md", &page), ("docs/other.md", "# Other\n")]);
    let browser = built(&project, "index.html");
    browser.emulate(390, "light");
    browser.run("document.querySelector('#edge').addEventListener('click', () => (document.body.dataset.hit = 'yes'))");
    browser.click(".menu");
    browser.point("touch", "#edge");
    let is_uncovered = "!document.querySelector(':popover-open') && getComputedStyle(document.querySelector('.layout'), '::after').visibility === 'hidden'";
    browser.wait_for(is_uncovered);
    assert_eq!(browser.run("return [document.body.dataset.hit ?? 'no', document.title]"), json!(["no", "Home"]));

    browser.click(".outline-button");
    browser.click(".page-outline a");
    browser.wait_for(&format!("location.hash === '#later' && {is_uncovered}"));

    browser.click(".footnote-back");
    browser.wait_for("document.querySelector(':target').parentElement.textContent === 'Text[1].' && scrollY < 300");
}

#[test]
#[ignore = "needs a browser"]
fn a_comma_stays_on_the_line_of_the_code_before_it() {
    let page = "# Home\n\n<div style='width: min-content'>\n\n`urn_fill`, `urn_pour`.\n\n</div>\n";
    let project = Project::new(&[("docs/index.md", page)]);
    let browser = built(&project, "index.html");
    let lines = "const paragraph = document.querySelector('article p'); \
                 return Math.round(paragraph.offsetHeight / parseFloat(getComputedStyle(paragraph).lineHeight))";
    assert_eq!(browser.run(lines), json!(2));
}
