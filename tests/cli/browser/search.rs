//! What search finds, in what order, and where a result lands.

use serde_json::json;

use super::webdriver::{Browser, DOWN, ENTER, ESCAPE};
use super::{built, sdk};
use crate::support::Project;

/// Types `query` as a reader would, and returns the results' addresses from the top of the site.
fn search(browser: &Browser, query: &str) -> Vec<String> {
    browser.run("document.activeElement.blur(); document.querySelector('.search input').value = ''");
    browser.press(&format!("/{query}"));
    browser.wait_for("document.querySelector('#search-results').matches(':not([hidden], [aria-busy])')");
    let script = "return [...document.querySelectorAll('#search-results a')].map((it) => it.href.split('/html/')[1])";
    serde_json::from_value(browser.run(script)).unwrap()
}

#[test]
#[ignore = "needs a browser"]
fn search_works_from_a_file() {
    let project = sdk();
    let browser = built(&project, "index.html");
    let queries = [
        ("kettle_create_context", "guide.html#contexts"),
        ("create_context", "guide.html#contexts"),
        ("createContext", "guide.html#contexts"),
        ("--hip-trace", "guide.html#tracing"),
        ("instal", "install.html"),
        ("the vert", "guide.html#contexts"),
        ("分析", "guide.html#contexts"),
        ("<img src=x", "guide.html#contexts"),
    ];
    for (query, place) in queries {
        assert_eq!(search(&browser, query)[0], place, "{query}");
        assert_eq!(browser.run("return !!document.querySelector('#search-results mark')"), true, "{query}");
    }
    assert_eq!(browser.run("return document.querySelectorAll('#search-results img').length"), 0);

    browser.run("document.activeElement.blur()");
    browser.press_with_control("k");
    browser.press("installation");
    browser.wait_for("document.querySelector('#search-results a:last-child').href.endsWith('#contexts') && document.querySelector('#search-results mark').innerText === 'Installation'");
    browser.press(&format!("{DOWN}{DOWN}{ENTER}"));
    browser.wait_for("location.href.endsWith('guide.html#contexts')");
}

fn manual() -> Project {
    let filler = "Water boils sooner on a mountain.\n\n".repeat(80);
    let platforms = format!(
        "# Platforms\n\n## Drivers\n\n{filler}::::{{tab-set}}\n:::{{tab-item}} Old\nNothing.\n:::\n:::{{tab-item}} New\n\
         ```{{dropdown}} Details\nLoad the `thermostat_module` first.\n```\n:::\n::::\n\n{filler}"
    );
    Project::new(&[
        ("docs/index.md", "# Home\n\n```{toctree}\n:glob:\n\n*\n```\n"),
        ("docs/changelog.md", "# Changelog\n\n## Sensors\n\nSensors, sensors and `-I` for sensors.\n"),
        ("docs/flags.md", "# Options\n\n## Input\n\nI pass `-i`, I say.\n\n## Headers\n\nPass `-I`.\n"),
        ("docs/linux.md", "# Installing on Linux\n\n## Prerequisites\n\nA compiler.\n"),
        ("docs/windows.md", "# Installing on Windows\n\n## Prerequisites\n\nA compiler.\n"),
        ("docs/libraries.md", "# Library\n\nThe K200 reads a sensor, which it configures.\n"),
        (
            "docs/lid.md",
            "# Lids\n\n## Closing\n\nSet `LID_SHUT`.\n\n## `LID_SHUT_DELAY`\n\n`LID_SHUT_DELAY` is `OLD_LID_SHUT`.\n",
        ),
        ("docs/pointers.md", "# Pointers\n\nUse `tea::weak_ptr`.\n\n## `my_weak_ptr`\n\nNot `my_weak_ptr`.\n"),
        ("docs/symbols.md", "# Symbols\n\n```{c:function} void kettle_descale(void)\n```\n"),
        ("docs/care.md", "# Care\n\n## Calling `kettle_descale`\n\n`kettle_descale`, `kettle_descale`.\n"),
        ("docs/platforms.md", &platforms),
    ])
}

#[test]
#[ignore = "needs a browser"]
fn search_forgives_and_puts_exact_names_first() {
    let project = manual();
    let browser = built(&project, "index.html");
    let queries = [
        // Other forms of a word.
        ("libraries", "libraries.html"),
        ("configuration", "libraries.html"),
        // Slips: swapped, dropped, in the first letter, two in a long word, in a part of a name.
        ("libarry", "libraries.html"),
        ("platfrms", "platforms.html"),
        ("qointers", "pointers.html"),
        ("prereqisits windows", "windows.html#prerequisites"),
        ("kettle_descael", "symbols.html#c.kettle_descale"),
        ("windowsprerequisites", "windows.html#prerequisites"),
        // Not every word must match, and a page's title counts for its sections.
        ("how do I install it on linux today", "linux.html"),
        ("prerequisites for windows", "windows.html#prerequisites"),
        ("linux prerequisites", "linux.html#prerequisites"),
        // A flag keeps its case, and a name comes before longer names that hold it.
        ("-I", "flags.html#headers"),
        ("-i", "flags.html#input"),
        ("LID_SHUT", "lid.html#closing"),
        ("weak_ptr", "pointers.html"),
        ("kettle_descale", "symbols.html#c.kettle_descale"),
    ];
    for (query, place) in queries {
        assert_eq!(search(&browser, query).first().map(String::as_str), Some(place), "{query}");
    }
    let status = "return document.querySelector('#search-results [role=status]').textContent";
    search(&browser, "Thermostta");
    assert_eq!(browser.run(status), "1 result for “Thermostat”");
    for query in ["k300", "zeppelin", "(*"] {
        assert_eq!(search(&browser, query), [""; 0]);
        assert_eq!(browser.run(status), format!("Nothing found for “{query}”"));
    }
}

#[test]
#[ignore = "needs a browser"]
fn a_result_reveals_and_marks_its_match() {
    let project = manual();
    let browser = built(&project, "index.html");
    let is_shown = "[...document.querySelectorAll('article mark')].some((it) => it.textContent === 'thermostat' \
                    && it.checkVisibility() && it.getBoundingClientRect().top > 50 && it.getBoundingClientRect().bottom < innerHeight)";
    // From another page, and then from the same one.
    for _ in 0..2 {
        search(&browser, "thermostta");
        browser.press(ENTER);
        browser.wait_for(&format!("location.href.endsWith('/platforms.html#drivers') && {is_shown}"));
        browser.press(ESCAPE);
        let facts = "return [document.querySelectorAll('article mark').length, document.querySelector('.dropdown code').innerHTML]";
        assert_eq!(browser.run(facts), json!([0, "thermostat_module"]));
        browser.run("document.querySelector('.dropdown').open = false; document.querySelector('.tabs input').click(); scrollTo(0, 0)");
    }
}
