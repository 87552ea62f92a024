//! The site in a headless browser. `environment/ci/install.sh` installs what these need.

mod addresses;
mod preview;
mod random_edits;
mod reference;
mod search;
mod theme;
mod versions;
mod webdriver;

use std::process::Command;

use serde_json::{Value, json};
use webdriver::Browser;

use crate::support::{Project, assert_holds, becomes};

fn sdk() -> Project {
    let long = "A paragraph to scroll past.\n\n".repeat(60);
    let guide = format!(
        "# Guide\n\n{long}## Tracing\n\nPass `--hip-trace`, or call `kettle_create_context_with_a_very_long_name_that_fills_a_line`.\n\n\
         ```console\n$ brew --all\nBrewing\n$ pour\n```\n\n| Option | Meaning |\n|--|--|\n| `{}` | wide |\n\n## Contexts\n\n\
         Call `kettle_create_context` after installation. `<img src=x onerror=alert(1)>` Thé vert, 性能分析工具.\n\n{long}",
        "WIDE_".repeat(30)
    );
    Project::new(&[
        (
            "docs/index.md",
            "# Home\n\nYou create a kettle; its context is elsewhere.\n\n```{toctree}\nguide\ninstall\n```\n",
        ),
        ("docs/guide.md", &guide),
        (
            "docs/install.md",
            "# Installation\n\n::::{tab-set}\n:::{tab-item} A\n:sync: a\n:::\n:::{tab-item} B\n:sync: b\n:::\n::::\n"
                .repeat(2)
                .as_str(),
        ),
    ])
}

fn built(project: &Project, page: &str) -> Browser {
    project.run(&["build"]).expect(0, &[]);
    let browser = Browser::start();
    browser.open(&format!("file://{}", project.path("docs/_build/html").join(page).display()));
    browser
}

/// Those that axe calls serious or critical.
fn accessibility_faults(browser: &Browser) -> Value {
    let axe = concat!(env!("CARGO_MANIFEST_DIR"), "/environment/ci/node_modules/axe-core/axe.min.js");
    browser.run(&std::fs::read_to_string(axe).unwrap());
    browser.run(
        "return axe.run().then(({ violations }) => violations.filter((it) => ['serious', 'critical'].includes(it.impact)) \
         .map((it) => [it.id, it.nodes.slice(0, 3).map((node) => node.html + node.failureSummary)]))",
    )
}

#[test]
#[ignore = "needs a browser"]
fn a_save_updates_the_page_in_place() {
    let project = sdk();
    let server = project.start(&["serve", "--port", "0"]);
    let (browser, address) = (Browser::start(), server.address());
    browser.open(&format!("http://{address}/guide.html"));
    browser.run("window.sameLoad = true; scrollTo(0, 900)");
    project.write(
        "docs/guide.md",
        project.read("docs/guide.md").replace("# Guide", "# Handbook").replace("## Contexts", "## Sessions"),
    );
    browser.wait_for(
        "['h1', '.site-nav', 'title'].every((it) => document.querySelector(it).textContent.includes('Handbook'))",
    );
    browser.wait_for("document.querySelector('.page-outline').textContent.includes('Sessions')");
    assert_eq!(
        browser.run("return [sameLoad, scrollY, document.querySelectorAll('.copy').length]"),
        json!([true, 900, 1])
    );

    project.write("docs/own.css", "h1 { color: rgb(1, 2, 3) !important }");
    project.write("docs/docsbuild.toml", "html.css = [\"own.css\"]");
    browser.wait_for("getComputedStyle(document.querySelector('h1')).color === 'rgb(1, 2, 3)'");
    project.write("docs/own.css", "h1 { color: rgb(4, 5, 6) !important }");
    browser.wait_for("getComputedStyle(document.querySelector('h1')).color === 'rgb(4, 5, 6)'");
    project.write("docs/_theme/footer.html", "<footer>Own footer</footer>");
    browser.wait_for("document.querySelector('footer').textContent === 'Own footer'");

    let details = "# Guide\n\n:::{dropdown} More\nText\n:::\n";
    project.write("docs/guide.md", details);
    browser.wait_for("(document.querySelector('.dropdown').open = true)");
    project.write("docs/guide.md", details.replace(":::{", "Inserted\n\n:::{"));
    browser.wait_for(
        "document.querySelector('article > p').textContent === 'Inserted' && document.querySelector('.dropdown').open",
    );

    drop(server);
    project.write("docs/guide.md", "# After the restart\n");
    let _server = project.start(&["serve", "--port", address.split_once(':').unwrap().1]);
    browser.wait_for("sameLoad && document.querySelector('h1').textContent === 'After the restart'");
}

#[test]
#[ignore = "needs a browser"]
fn findings_come_and_go_in_every_tab() {
    let project = sdk();
    let server = project.start(&["serve", "--port", "0"]);
    let browser = Browser::start();
    project.write("docs/new.md", "# New\n");
    assert!(becomes(|| server.get("/new.html").contains("200 OK")));
    for _ in 0..8 {
        browser.new_tab();
        browser.open(&format!("http://{}/new.html", server.address()));
    }
    let panel = "document.querySelector('#docsbuild-findings')";
    browser
        .wait_for(&format!("{panel}.innerText.includes('docs/new.md:1') && {panel}.innerText.includes('add `new`')"));
    assert_holds(browser.run("return document.querySelector('main').innerText").as_str().unwrap(), &["unlisted"]);
    project.write("docs/docsbuild.toml", "titel = 1");
    browser
        .wait_for(&format!("{panel}.innerText.includes('titel') && document.querySelector('h1').innerText === 'New'"));
    project.write("docs/docsbuild.toml", "");
    project.write("docs/new.md", "---\norphan: true\n---\n# New\n");
    browser.wait_for(&format!("{panel}.hidden && !document.querySelector('.unlisted')"));
}

#[test]
#[ignore = "needs a browser"]
fn a_phone_has_a_drawer_and_no_sideways_scroll() {
    let project = sdk();
    let browser = built(&project, "guide.html");
    browser.emulate(390, "light");
    let facts = "const table = document.querySelector('.table'); return [document.documentElement.scrollWidth, table.scrollWidth > table.clientWidth, \
                 [...document.querySelectorAll('p > code')].every((it) => it.offsetHeight < 30), document.querySelector('.site-nav').checkVisibility()]";
    assert_eq!(browser.run(facts), json!([390, true, true, false]));
    browser.click(".menu");
    browser.click(".site-nav a[href='install.html']");
    browser.wait_for("location.href.endsWith('install.html')");
}

#[test]
#[ignore = "needs a browser"]
fn the_readers_controls_work() {
    let project = sdk();
    let browser = built(&project, "guide.html");
    browser.run("navigator.clipboard.writeText = async (text) => { window.copied = text }; document.querySelector('#tracing').scrollIntoView()");
    browser.wait_for("document.querySelector('.page-outline [aria-current]')?.textContent === 'Tracing'");
    browser.click(".copy");
    assert_eq!(browser.run("return copied"), "brew --all\npour");
    browser.click(".scheme");
    browser.click(".pager .next");
    browser.wait_for("document.title.startsWith('Installation') && getComputedStyle(document.documentElement).colorScheme === 'dark'");
    browser.click("label[for='tabs-1-1']");
    assert_eq!(browser.run("return document.querySelector('#tabs-2-1').checked"), true);
}

#[test]
#[ignore = "needs a browser"]
fn a_large_sidebar_loads_the_rest_and_keeps_its_place() {
    let project = Project::new(&[
        ("docs/index.md", "# Home\n\n```{toctree}\n:glob:\n\np*\n```\n"),
        ("docs/inner.md", "# Inner\n"),
    ]);
    (100..300).for_each(|number| project.write(&format!("docs/p{number}.md"), format!("# Page {number}\n")));
    project.write("docs/p125.md", "# Page 125\n\n```{toctree}\ninner\n```\n");
    let browser = built(&project, "p100.html");
    browser.click(".site-nav summary");
    browser.wait_for("document.querySelector('.site-nav details a')?.textContent === 'Inner'");
    browser.click(".site-nav .more a");
    browser.wait_for("document.querySelectorAll('.site-nav a').length === 201");
    let top = browser.run("const link = document.querySelector('a[href=\"p127.html\"]'); link.scrollIntoView({ block: 'center' }); return link.getBoundingClientRect().top");
    browser.click("a[href='p127.html']");
    browser.wait_for(&format!(
        "document.title.startsWith('Page 127') && !!document.querySelector('.site-nav [open] a') \
         && Math.abs(document.querySelector('.site-nav [aria-current]').getBoundingClientRect().top - {top}) < 2"
    ));
}

#[test]
#[ignore = "needs a browser and axe-core"]
fn the_manual_has_no_serious_accessibility_fault() {
    let root = env!("CARGO_MANIFEST_DIR");
    let site = tempfile::tempdir().unwrap();
    let built = Command::new(env!("CARGO_BIN_EXE_docsbuild"))
        .args(["build", &format!("{root}/docs"), "--out"])
        .arg(site.path())
        .output()
        .unwrap();
    assert!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr));
    let browser = Browser::start();
    for (page, width, scheme) in
        [("syntax", 1400, "light"), ("syntax", 1400, "dark"), ("syntax", 390, "dark"), ("index", 390, "light")]
    {
        browser.emulate(width, scheme);
        browser.open(&format!("file://{}/{page}.html", site.path().display()));
        if page == "index" {
            browser.press("/toctree");
            browser.wait_for("!!document.querySelector('#search-results a')");
        }
        assert_eq!(accessibility_faults(&browser), json!([]), "{page} at {width} px, {scheme}");
    }
}
