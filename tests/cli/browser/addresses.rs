//! Old addresses lead to the new ones.

use super::built;
use crate::support::Project;

#[test]
#[ignore = "needs a browser"]
fn an_old_anchor_leads_to_its_new_place() {
    let project = Project::new(&[
        ("docs/index.md", "# Home\n\n```{toctree}\nguide\n```\n\n## Thé\n"),
        ("docs/guide.md", "# Guide\n\n## Use\n\n[part](#usage)\n"),
        (
            "docs/docsbuild.toml",
            "check.broken-anchor = \"allow\"\n[redirects]\n\"guide#café\" = \"index#thé\"\n\"guide#usage\" = \"guide#use\"\n\
             old = \"guide\"\n\"old#début\" = \"index#home\"\n",
        ),
    ]);
    let browser = built(&project, "guide.html");
    browser.wait_for("!document.querySelector('article').innerText.includes('moved')");
    for (old, new) in [
        ("guide.html#usage", "guide.html#use"),
        ("guide.html#café", "index.html#th%C3%A9"),
        ("old.html#début", "index.html#home"),
        ("old.html#usage", "guide.html#use"),
        ("old.html", "guide.html"),
    ] {
        browser.open(&format!("file://{}/{old}", project.path("docs/_build/html").display()));
        browser.wait_for(&format!("location.href.endsWith('/{new}')"));
    }
}
